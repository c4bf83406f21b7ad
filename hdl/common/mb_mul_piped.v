// An unsigned W x W product with one adder in each stage: in hard multipliers if HARD, else in LUTs.
//
// low_o, its lowest LOW bits, follows b_i by LATENCY clocks. high_o, the rest, comes one clock after that, as a
// digit-serial adder wants it. In LUTs, a_i must come one clock before b_i. The caller states LATENCY, which is
// 2 + ceil(log2(2m - 1)) for m = ceil(W / 18), and in LUTs 1 + ceil(log2(d)) for d = ceil((W + 1) / 3).
module mb_mul_piped #(
  parameter W       = 18,
  parameter LOW     = 17,
  parameter HARD    = 1,
  parameter LATENCY = 2,
  // Without it, in LUTs only, both halves come at once: as mb_mul_booth says.
  parameter SKEWED  = 1
) (
  input  wire               clk_i,
  input  wire [W-1:0]       a_i,
  input  wire [W-1:0]       b_i,
  output wire [LOW-1:0]     low_o,
  output wire [2*W-LOW-1:0] high_o
);
  localparam TILES = (W + 17) / 18;

  generate
    if (LATENCY != (HARD != 0 ? 2 + $clog2(2 * TILES - 1) : 1 + $clog2((W + 3) / 3))) begin : gen_illegal
      illegal_parameter_LATENCY u_stop ();
    end else if (HARD != 0 && SKEWED == 0) begin : gen_unskewed
      illegal_parameter_SKEWED u_stop ();
    end else if (HARD != 0) begin : gen_hard
      mb_mul_diagonals #(.W(W), .LOW(LOW), .TILES(TILES), .FIRST(0), .COUNT(2 * TILES - 1)) u_sum (
        .clk_i(clk_i), .a_i(a_i), .b_i(b_i), .low_o(low_o), .high_o(high_o)
      );
    end else begin : gen_luts
      mb_mul_booth #(.W(W), .LOW(LOW), .SKEWED(SKEWED)) u_sum (
        .clk_i(clk_i), .a_i(a_i), .b_i(b_i), .low_o(low_o), .high_o(high_o)
      );
    end
  endgenerate
endmodule
