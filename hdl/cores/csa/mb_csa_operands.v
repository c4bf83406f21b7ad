// The operand registers of a bit-scanning core: X and p of N bits, and Y as a ring of Y_BITS bits.
//
// write_i takes a bus word. rotate_i turns Y down by ROTATE bits; the caller brings it full circle in each product, so
// that Y keeps its value. feed_i[0] replaces X by result_i, and feed_i[1] Y. Only one of these three may act at a time.
module mb_csa_operands #(
  parameter N      = 256,
  parameter Y_BITS = N,
  parameter ROTATE = 1
) (
  input  wire              clk_i,

  input  wire              write_i,
  input  wire [1:0]        in_sel_i,
  input  wire [31:0]       in_data_i,

  input  wire              rotate_i,
  input  wire [1:0]        feed_i,
  input  wire [Y_BITS-1:0] result_i,

  output wire [N-1:0]      x_o,
  output wire [Y_BITS-1:0] y_o,
  output wire [N-1:0]      p_o
);
  localparam [1:0] SEL_X = 2'd0, SEL_Y = 2'd1, SEL_P = 2'd2;

  wire [Y_BITS-1:0] rotated = {y_o[ROTATE-1:0], y_o[Y_BITS-1:ROTATE]};

  mb_word_loader #(.BITS(N)) u_x (
    .clk_i(clk_i), .shift_i(write_i && in_sel_i == SEL_X), .word_i(in_data_i),
    .set_i(feed_i[0]), .value_i(result_i[N-1:0]), .value_o(x_o)
  );
  mb_word_loader #(.BITS(Y_BITS), .WORDS((N + 31) / 32)) u_y (
    .clk_i(clk_i), .shift_i(write_i && in_sel_i == SEL_Y), .word_i(in_data_i),
    .set_i(rotate_i || feed_i[1]), .value_i(rotate_i ? rotated : result_i), .value_o(y_o)
  );
  mb_word_loader #(.BITS(N)) u_p (
    .clk_i(clk_i), .shift_i(write_i && in_sel_i == SEL_P), .word_i(in_data_i),
    .set_i(1'b0), .value_i({N{1'b0}}), .value_o(p_o)
  );
endmodule
