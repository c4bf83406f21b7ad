// An unsigned A x B product from blocks of TILE x TILE bits, with a register after each block and each addition.
//
// Every doubling of the wider factor beyond TILE bits adds two clocks to the one of a block: 1, 3, 5 and 7 clocks for
// 1, 2, 4 and 8 tiles. The caller holds the factors for that long, so no register is spent on keeping paths level.
// p_o is zero after a clock with clear_i. A PART of a wider product ignores that, so its register can be in the block.
module mb_scan_mul #(
  parameter A    = 32,
  parameter B    = 32,
  parameter HARD = 1,
  parameter TILE = 16,
  parameter PART = 0
) (
  input  wire           clk_i,
  input  wire           clear_i,
  input  wire [A-1:0]   a_i,
  input  wire [B-1:0]   b_i,
  output wire [A+B-1:0] p_o
);
  localparam TILES = ((A > B ? A : B) + TILE - 1) / TILE;
  localparam HALF  = TILE * (1 << $clog2(TILES)) / 2;
  localparam WHOLE = TILES == 1;

  wire [A+B-1:0] p_d;

  generate
    if (WHOLE) begin : gen_block
      mb_mul_reg #(.A(A), .B(B), .HARD(HARD), .IN_REG(0), .OUT_REG(PART)) u_block (
        .clk_i(clk_i), .b_en_i(1'b1), .a_i(a_i), .b_i(b_i), .p_o(p_d)
      );
    end else if (A > HALF && B > HALF) begin : gen_four_parts
      localparam A_HI  = A - HALF;
      localparam B_HI  = B - HALF;
      localparam UPPER = A + B - HALF;

      wire [2*HALF-1:0]    low;
      wire [A_HI+B_HI-1:0] high;
      wire [A-1:0]         cross_a;
      wire [B-1:0]         cross_b;
      reg  [UPPER-1:0]     cross_q;

      mb_scan_mul #(.A(HALF), .B(HALF), .HARD(HARD), .TILE(TILE), .PART(1)) u_low (
        .clk_i(clk_i), .clear_i(1'b0), .a_i(a_i[HALF-1:0]), .b_i(b_i[HALF-1:0]), .p_o(low)
      );
      mb_scan_mul #(.A(A_HI), .B(HALF), .HARD(HARD), .TILE(TILE), .PART(1)) u_cross_a (
        .clk_i(clk_i), .clear_i(1'b0), .a_i(a_i[A-1:HALF]), .b_i(b_i[HALF-1:0]), .p_o(cross_a)
      );
      mb_scan_mul #(.A(B_HI), .B(HALF), .HARD(HARD), .TILE(TILE), .PART(1)) u_cross_b (
        .clk_i(clk_i), .clear_i(1'b0), .a_i(b_i[B-1:HALF]), .b_i(a_i[HALF-1:0]), .p_o(cross_b)
      );
      mb_scan_mul #(.A(A_HI), .B(B_HI), .HARD(HARD), .TILE(TILE), .PART(1)) u_high (
        .clk_i(clk_i), .clear_i(1'b0), .a_i(a_i[A-1:HALF]), .b_i(b_i[B-1:HALF]), .p_o(high)
      );

      always @(posedge clk_i) cross_q <= {{B_HI{1'b0}}, cross_a} + {{A_HI{1'b0}}, cross_b};

      assign p_d = {{high, low[2*HALF-1:HALF]} + cross_q, low[HALF-1:0]};
    end else begin : gen_two_parts
      // Only one factor reaches the upper half.
      localparam WIDE   = A > B ? A : B;
      localparam NARROW = A > B ? B : A;

      wire [WIDE-1:0]             wide;
      wire [NARROW-1:0]           narrow;
      wire [HALF+NARROW-1:0]      low;
      wire [WIDE-HALF+NARROW-1:0] high;

      assign {wide, narrow} = A > B ? {a_i, b_i} : {b_i, a_i};

      mb_scan_mul #(.A(HALF), .B(NARROW), .HARD(HARD), .TILE(TILE), .PART(1)) u_low (
        .clk_i(clk_i), .clear_i(1'b0), .a_i(wide[HALF-1:0]), .b_i(narrow), .p_o(low)
      );
      mb_scan_mul #(.A(WIDE - HALF), .B(NARROW), .HARD(HARD), .TILE(TILE), .PART(1)) u_high (
        .clk_i(clk_i), .clear_i(1'b0), .a_i(wide[WIDE-1:HALF]), .b_i(narrow), .p_o(high)
      );

      assign p_d = {high + {{WIDE-HALF{1'b0}}, low[HALF +: NARROW]}, low[HALF-1:0]};
    end
  endgenerate

  mb_delay #(.WIDTH(A + B), .DEPTH(WHOLE && PART != 0 ? 0 : 1)) u_product (
    .clk_i(clk_i), .clear_i(clear_i), .d_i(p_d), .q_o(p_o)
  );
endmodule
