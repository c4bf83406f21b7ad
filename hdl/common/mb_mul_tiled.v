// The low P bits of an unsigned A x B product of any size, from tiles of 18 x 18 bits that use their own registers.
//
// A factor that ends in 8 bits or fewer beyond its whole tiles gets a rim of adder rows in LUTs for them, which costs
// less than more tiles. Both factors are registered, and with HOLD_B the register of b_i keeps its word while b_en_i is
// low. With OUT_REG every tile and every four rows have a register after them. With SUM_REG there is one more before
// the last of the adders that join these, which takes a clock also where there is no adder.
module mb_mul_tiled #(
  parameter A       = 24,
  parameter B       = 24,
  parameter P       = A + B,
  parameter HARD    = 1,
  parameter OUT_REG = 1,
  parameter SUM_REG = 0,
  parameter HOLD_B  = 0,
  // Set only by this module, for a part of the rim.
  parameter RIM     = 0
) (
  input  wire         clk_i,
  input  wire         b_en_i,

  input  wire [A-1:0] a_i,
  input  wire [B-1:0] b_i,
  output wire [P-1:0] p_o
);
  localparam TILE = 18, WIDEST_RIM = 8, ROWS_PER_CLOCK = 4;

  localparam WIDE   = A > B ? A : B;
  localparam NARROW = A > B ? B : A;

  generate
    if (RIM == 0 && WIDE <= TILE) begin : gen_tile
      wire [P-1:0] product;

      mb_mul_reg #(.A(A), .B(B), .P(P), .HARD(HARD), .IN_REG(1), .OUT_REG(OUT_REG), .HOLD_B(HOLD_B)) u_tile (
        .clk_i(clk_i), .b_en_i(b_en_i), .a_i(a_i), .b_i(b_i), .p_o(product)
      );
      mb_delay #(.WIDTH(P), .DEPTH(SUM_REG)) u_product (.clk_i(clk_i), .clear_i(1'b0), .d_i(product), .q_o(p_o));
    end else if (RIM != 0 && NARROW <= ROWS_PER_CLOCK) begin : gen_rows
      // Synthesis merges these registers with those of the other rows.
      reg  [A-1:0]      a_q;
      reg  [B-1:0]      b_q;
      wire [WIDE-1:0]   wide;
      wire [NARROW-1:0] narrow;
      wire [P-1:0]      p_d;

      always @(posedge clk_i) begin
        a_q <= a_i;
        if (HOLD_B == 0 || b_en_i) b_q <= b_i;
      end

      assign {wide, narrow} = A > B ? {a_q, b_q} : {b_q, a_q};

      mb_mul_lut_rows #(.LONG(WIDE), .ROWS(NARROW), .P(P)) u_rows (.a_i(wide), .b_i(narrow), .p_o(p_d));
      mb_delay #(.WIDTH(P), .DEPTH(OUT_REG)) u_product (.clk_i(clk_i), .clear_i(1'b0), .d_i(p_d), .q_o(p_o));
    end else begin : gen_two_parts
      // The rim is cut across its rows, and anything else at the last whole tile of its wider factor.
      localparam CUT_A = RIM != 0 ? A <= B : A > B;
      localparam CUT   = RIM != 0 ? ROWS_PER_CLOCK : (WIDE - 1) / TILE * TILE;
      localparam UPPER = P - CUT;

      localparam LOW_A    = CUT_A ? CUT : A;
      localparam LOW_B    = CUT_A ? B : CUT;
      localparam LOW_P    = LOW_A + LOW_B < P ? LOW_A + LOW_B : P;
      localparam HIGH_A   = CUT_A ? A - CUT : A < UPPER ? A : UPPER;
      localparam HIGH_B   = !CUT_A ? B - CUT : B < UPPER ? B : UPPER;
      localparam HIGH_RIM = RIM != 0 || WIDE - CUT <= WIDEST_RIM;
      localparam A_AT     = CUT_A ? CUT : 0;
      localparam B_AT     = CUT_A ? 0 : CUT;

      wire [LOW_P-1:0]   low_d, low;
      wire [UPPER-1:0]   high_d, high;
      /* verilator lint_off UNUSEDSIGNAL */
      wire [P+LOW_P-1:0] padded = {{P{1'b0}}, low};
      /* verilator lint_on UNUSEDSIGNAL */

      mb_mul_tiled #(
        .A(LOW_A), .B(LOW_B), .P(LOW_P), .HARD(HARD), .OUT_REG(OUT_REG), .HOLD_B(HOLD_B), .RIM(RIM)
      ) u_low (.clk_i(clk_i), .b_en_i(b_en_i), .a_i(a_i[LOW_A-1:0]), .b_i(b_i[LOW_B-1:0]), .p_o(low_d));
      mb_mul_tiled #(
        .A(HIGH_A), .B(HIGH_B), .P(UPPER), .HARD(HARD), .OUT_REG(OUT_REG), .HOLD_B(HOLD_B), .RIM(HIGH_RIM)
      ) u_high (.clk_i(clk_i), .b_en_i(b_en_i), .a_i(a_i[A_AT +: HIGH_A]), .b_i(b_i[B_AT +: HIGH_B]), .p_o(high_d));
      mb_delay #(.WIDTH(LOW_P + UPPER), .DEPTH(SUM_REG)) u_parts (
        .clk_i(clk_i), .clear_i(1'b0), .d_i({low_d, high_d}), .q_o({low, high})
      );
      mb_add #(.W(UPPER)) u_add (
        .a_i(padded[CUT +: UPPER]), .a_en_i(1'b1), .b_i(high), .b_en_i(1'b1), .carry_i(1'b0), .sum_o(p_o[P-1:CUT])
      );

      assign p_o[CUT-1:0] = low[CUT-1:0];
    end
  endgenerate
endmodule
