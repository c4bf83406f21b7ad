// One K x K digit product, which with REGISTERED answers the digits of one clock earlier.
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
  wire [2*K-1:0] product;

  mb_mul #(.A(K), .B(K), .HARD(HARD)) u_mul (.a_i(a_i), .b_i(b_i), .p_o(product));
  mb_delay #(.WIDTH(2 * K), .DEPTH(REGISTERED)) u_product (.clk_i(clk_i), .clear_i(1'b0), .d_i(product), .q_o(p_o));
endmodule
