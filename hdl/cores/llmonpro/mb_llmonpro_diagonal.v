// Multiplies COUNT pairs of digits, cuts each product into pieces of K, K and 2 bits, and sums like pieces in a tree.
//
// Digits of a_i have K + 1 bits, and those of b_i have B_BITS, which is K or K + 1. With REGISTERED each multiplier has
// registers before and after it, and the sums answer the digits of two clocks earlier.
`ifdef MB_SIMULATION
// A compiled simulation then holds one copy of the code for each COUNT, and not one for each multiplier.
(* keep_hierarchy *)
`endif
module mb_llmonpro_diagonal #(
  parameter K          = 16,
  parameter B_BITS     = K + 1,
  parameter COUNT      = 4,
  parameter HARD       = 1,
  parameter REGISTERED = 0,
  parameter GROWTH     = $clog2(COUNT)
) (
  input  wire                    clk_i,
  input  wire [COUNT*(K+1)-1:0]  a_i,
  input  wire [COUNT*B_BITS-1:0] b_i,
  output wire [K+GROWTH-1:0]     low_o,
  output wire [K+GROWTH-1:0]     middle_o,
  output wire [1+GROWTH:0]       top_o
);
  generate
    if (B_BITS != K && B_BITS != K + 1) begin : gen_illegal
      illegal_parameter_B_BITS_must_be_K_or_K_plus_1 u_stop ();
    end else if (COUNT == 1) begin : gen_leaf
      wire [K+B_BITS:0] product;

      mb_mul_reg #(.A(K + 1), .B(B_BITS), .HARD(HARD), .IN_REG(REGISTERED), .OUT_REG(REGISTERED)) u_mul (
        .clk_i(clk_i), .b_en_i(1'b1), .a_i(a_i), .b_i(b_i), .p_o(product)
      );

      assign {top_o, middle_o, low_o} = {{K+1-B_BITS{1'b0}}, product};
    end else begin : gen_node
      localparam LEFT = (COUNT + 1) / 2, RIGHT = COUNT / 2;
      localparam LEFT_GROWTH = $clog2(LEFT), RIGHT_GROWTH = $clog2(RIGHT);
      localparam [GROWTH-RIGHT_GROWTH-1:0] PAD = 0;

      wire [K+LEFT_GROWTH-1:0]  left_low, left_middle;
      wire [1+LEFT_GROWTH:0]    left_top;
      wire [K+RIGHT_GROWTH-1:0] right_low, right_middle;
      wire [1+RIGHT_GROWTH:0]   right_top;

      mb_llmonpro_diagonal #(.K(K), .B_BITS(B_BITS), .COUNT(LEFT), .HARD(HARD), .REGISTERED(REGISTERED)) u_left (
        .clk_i(clk_i), .a_i(a_i[0 +: LEFT*(K+1)]), .b_i(b_i[0 +: LEFT*B_BITS]),
        .low_o(left_low), .middle_o(left_middle), .top_o(left_top)
      );
      mb_llmonpro_diagonal #(.K(K), .B_BITS(B_BITS), .COUNT(RIGHT), .HARD(HARD), .REGISTERED(REGISTERED)) u_right (
        .clk_i(clk_i), .a_i(a_i[LEFT*(K+1) +: RIGHT*(K+1)]), .b_i(b_i[LEFT*B_BITS +: RIGHT*B_BITS]),
        .low_o(right_low), .middle_o(right_middle), .top_o(right_top)
      );

      assign low_o    = {1'b0, left_low} + {PAD, right_low};
      assign middle_o = {1'b0, left_middle} + {PAD, right_middle};
      assign top_o    = {1'b0, left_top} + {PAD, right_top};
    end
  endgenerate
endmodule
