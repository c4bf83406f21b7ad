// long_i times one digit of Booth's radix 8, from -4 to 4, as a size and a sign.
//
// bits_i has the digit's three bits and the one below them, and comes one clock before long_i. The outputs follow
// long_i by one clock. On an ECP5 the four multiples take one carry chain, and zero is the reset of its registers.
module mb_booth_row #(
  parameter LONG = 18
) (
  input  wire            clk_i,
  input  wire [3:0]      bits_i,
  input  wire [LONG-1:0] long_i,
  output reg  [LONG+1:0] size_o,
  output reg             negative_o
);
  // The size of a digit that is not zero is 1 + one_more_q + 2 * two_more_q.
  reg zero_q, one_more_q, two_more_q, negative_q;

  wire [2:0]      bits = bits_i[2:0] ^ {3{bits_i[3]}};
  wire [LONG+1:0] once = {2'b00, long_i}, twice = {1'b0, long_i, 1'b0};
  wire [LONG+1:0] size;

`ifdef MB_ECP5
  // (a & b) ^ (d ? a : c)
  mb_chain #(.W(LONG + 2), .TABLE(16'h2278)) u_chain (
    .a_i(twice), .b_i({LONG+2{two_more_q}}), .c_i(once), .d_i({LONG+2{one_more_q}}), .carry_i(1'b0), .sum_o(size)
  );
`else
  assign size = (twice & {LONG+2{two_more_q}}) + (one_more_q ? twice : once);
`endif

  always @(posedge clk_i) begin
    zero_q     <= bits == 3'd0;
    one_more_q <= bits[1] == bits[0];
    two_more_q <= bits[2] && (bits[1] || bits[0]);
    negative_q <= bits_i[3];

    size_o     <= zero_q ? {LONG+2{1'b0}} : size;
    negative_o <= negative_q;
  end
endmodule
