// One K x K digit product, which with REGISTERED answers the digits of two clocks earlier.
`ifdef MB_SIMULATION
// A compiled simulation then holds the code of one multiplier, however many there are.
(* keep_hierarchy *)
`endif
module mb_redmonpro_tile #(
  parameter K          = 16,
  parameter HARD       = 1,
  parameter REGISTERED = 0
) (
  input  wire           clk_i,
  input  wire [K-1:0]   a_i,
  input  wire [K-1:0]   b_i,
  output wire [2*K-1:0] p_o
);
  mb_mul_reg #(.A(K), .B(K), .HARD(HARD), .IN_REG(REGISTERED), .OUT_REG(REGISTERED)) u_mul (
    .clk_i(clk_i), .b_en_i(1'b1), .a_i(a_i), .b_i(b_i), .p_o(p_o)
  );
endmodule
