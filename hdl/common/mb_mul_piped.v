// An unsigned W x W product with one adder in each stage: in hard multipliers if HARD, else in LUTs.
//
// low_o, its lowest LOW bits, follows the factors by LATENCY clocks. high_o, the rest, comes one clock after that, as a
// digit-serial adder wants it. The caller states LATENCY: ceil(log2(W)) in LUTs, and else 2 + ceil(log2(2m - 1)) for
// m = ceil(W / 18).
module mb_mul_piped #(
  parameter W       = 18,
  parameter LOW     = 17,
  parameter HARD    = 1,
  parameter LATENCY = 2
) (
  input  wire               clk_i,
  input  wire [W-1:0]       a_i,
  input  wire [W-1:0]       b_i,
  output wire [LOW-1:0]     low_o,
  output wire [2*W-LOW-1:0] high_o
);
  localparam TILES = (W + 17) / 18;

  generate
    if (LATENCY != (HARD != 0 ? 2 + $clog2(2 * TILES - 1) : $clog2(W))) begin : gen_illegal
      illegal_parameter_LATENCY u_stop ();
    end else if (HARD != 0) begin : gen_hard
      mb_mul_diagonals #(.W(W), .LOW(LOW), .TILES(TILES), .FIRST(0), .COUNT(2 * TILES - 1)) u_sum (
        .clk_i(clk_i), .a_i(a_i), .b_i(b_i), .low_o(low_o), .high_o(high_o)
      );
    end else begin : gen_luts
      wire [2*W-LOW-1:0] high;

      mb_mul_tree #(.LONG(W), .ROWS(W)) u_sum (.clk_i(clk_i), .long_i(a_i), .gates_i(b_i), .p_o({high, low_o}));
      mb_delay #(.WIDTH(2 * W - LOW)) u_high (.clk_i(clk_i), .clear_i(1'b0), .d_i(high), .q_o(high_o));
    end
  endgenerate
endmodule
