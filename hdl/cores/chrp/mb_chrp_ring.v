// An operand as a ring of COUNT words of W bits, which is both its storage and its path past the elements.
//
// Each shift_i takes one of the WORDS bus words, lowest first, and the rest of the ring becomes zero. Each turn_i moves
// every word down one place, and word 0 to the top. With replace_i, new_i arrives at place ENTRY instead.
module mb_chrp_ring #(
  parameter W     = 24,
  parameter COUNT = 12,
  parameter WORDS = 9,
  parameter ENTRY = 0
) (
  input  wire               clk_i,

  input  wire               shift_i,
  input  wire [31:0]        word_i,

  input  wire               turn_i,
  input  wire               replace_i,
  input  wire [W-1:0]       new_i,

  output wire [W*COUNT-1:0] words_o
);
  localparam RING = W * COUNT;
  localparam BITS = RING > 32 * WORDS ? RING : 32 * WORDS;

  // Any bits above the ring only carry lower bus words on their way down, and the lowest word falls out.
  /* verilator lint_off UNUSEDSIGNAL */
  reg  [BITS-1:0]           bits_q;
  wire [BITS+32*WORDS+31:0] shifted = {{BITS{1'b0}}, word_i, bits_q[32*WORDS-1:0]};
  /* verilator lint_on UNUSEDSIGNAL */

  always @(posedge clk_i) begin
    if (shift_i) bits_q <= shifted[32 +: BITS];
    if (turn_i) begin
      bits_q[RING-1:0] <= {bits_q[W-1:0], bits_q[RING-1:W]};
      if (replace_i) bits_q[W*ENTRY +: W] <= new_i;
    end
  end

  assign words_o = bits_q[RING-1:0];
endmodule
