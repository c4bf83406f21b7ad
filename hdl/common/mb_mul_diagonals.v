// The sum of COUNT diagonals, from number FIRST on, of a W x W product that is cut into TILES x TILES hard multipliers.
//
// The tiles of one diagonal do not overlap, so it needs no adder. Number 0 is the longest, and 2d - 1 and 2d lie d
// tiles from it. low_o, the lowest LOW bits, follows the factors by 2 + ceil(log2(COUNT)) clocks. high_o comes one
// clock after that, so that no carry chain is much longer than a factor.
module mb_mul_diagonals #(
  parameter W     = 36,
  parameter LOW   = 35,
  parameter TILES = 2,
  parameter FIRST = 0,
  parameter COUNT = 3
) (
  input  wire               clk_i,
  // The outer diagonals use only the ends of the factors.
  /* verilator lint_off UNUSEDSIGNAL */
  input  wire [W-1:0]       a_i,
  input  wire [W-1:0]       b_i,
  /* verilator lint_on UNUSEDSIGNAL */
  output wire [LOW-1:0]     low_o,
  output wire [2*W-LOW-1:0] high_o
);
  localparam HIGH = 2 * W - LOW;
  // The top tile may be narrower.
  localparam SIDE = (W + TILES - 1) / TILES;

  genvar t;
  generate
    if (COUNT == 1) begin : gen_diagonal
      localparam AWAY = (FIRST + 1) / 2;

      wire [2*W-1:0] row;

      if (AWAY > 0) begin : gen_ends
        assign row[SIDE*AWAY-1:0]             = {SIDE*AWAY{1'b0}};
        assign row[2*W-1:W+SIDE*(TILES-AWAY)] = {W-SIDE*(TILES-AWAY){1'b0}};
      end
      for (t = 0; t < TILES - AWAY; t = t + 1) begin : gen_tile
        localparam A_AT = SIDE * (FIRST % 2 == 1 ? t + AWAY : t);
        localparam B_AT = SIDE * (FIRST % 2 == 1 ? t : t + AWAY);
        localparam A    = W - A_AT < SIDE ? W - A_AT : SIDE;
        localparam B    = W - B_AT < SIDE ? W - B_AT : SIDE;

        mb_mul_reg #(.A(A), .B(B)) u_tile (
          .clk_i(clk_i), .b_en_i(1'b1), .a_i(a_i[A_AT +: A]), .b_i(b_i[B_AT +: B]), .p_o(row[A_AT+B_AT +: A+B])
        );
      end

      assign low_o = row[LOW-1:0];
      mb_delay #(.WIDTH(HIGH)) u_high (.clk_i(clk_i), .clear_i(1'b0), .d_i(row[LOW +: HIGH]), .q_o(high_o));
    end else begin : gen_halves
      localparam INNER = (1 << $clog2(COUNT)) / 2;
      // The outer diagonals are zero below this bit.
      localparam START = SIDE * ((FIRST + INNER + 1) / 2);
      // The sum is zero from this bit of its high part up.
      localparam REACH = W + SIDE * (TILES - (FIRST + 1) / 2) + $clog2(COUNT) - LOW;
      localparam END   = REACH < HIGH ? REACH : HIGH;

      /* verilator lint_off UNUSEDSIGNAL */
      wire [2*W-1:0]  inner, early, outer;
      /* verilator lint_on UNUSEDSIGNAL */
      reg  [LOW:0]    low_q;
      wire [END-1:0]  high;
      reg  [HIGH-1:0] high_q;

      mb_mul_diagonals #(.W(W), .LOW(LOW), .TILES(TILES), .FIRST(FIRST), .COUNT(INNER)) u_inner (
        .clk_i(clk_i), .a_i(a_i), .b_i(b_i), .low_o(inner[LOW-1:0]), .high_o(inner[LOW +: HIGH])
      );
      mb_mul_diagonals #(.W(W), .LOW(LOW), .TILES(TILES), .FIRST(FIRST + INNER), .COUNT(COUNT - INNER)) u_outer (
        .clk_i(clk_i), .a_i(a_i), .b_i(b_i), .low_o(early[LOW-1:0]), .high_o(early[LOW +: HIGH])
      );
      mb_delay #(.WIDTH(2 * W), .DEPTH($clog2(INNER) - $clog2(COUNT - INNER))) u_wait (
        .clk_i(clk_i), .clear_i(1'b0), .d_i(early), .q_o(outer)
      );

      mb_add #(.W(END)) u_high (
        .a_i(inner[LOW +: END]), .a_en_i(1'b1), .b_i(outer[LOW +: END]), .b_en_i(1'b1), .carry_i(low_q[LOW]),
        .sum_o(high)
      );

      always @(posedge clk_i) begin
        low_q           <= {{1'b0, inner[LOW-1:START]} + {1'b0, outer[LOW-1:START]}, inner[START-1:0]};
        high_q          <= {HIGH{1'b0}};
        high_q[END-1:0] <= high;
      end

      assign {high_o, low_o} = {high_q, low_q[LOW-1:0]};
    end
  endgenerate
endmodule
