// A register of WORDS words of K bits that is read one word at a time, with no multiplexer over its width.
//
// shift_i moves every word down by one. The top takes word_i if write_i, and else the word that leaves, so WORDS
// shifts either replace the value or bring it back. head_o is the lowest word.
module mb_scan_ring #(
  parameter K     = 32,
  parameter WORDS = 8
) (
  input  wire         clk_i,
  input  wire         shift_i,
  input  wire         write_i,
  input  wire [K-1:0] word_i,
  output wire [K-1:0] head_o
);
  reg  [K*WORDS-1:0] words_q;
  wire [K*WORDS-1:0] shifted;
  wire [K-1:0]       top = write_i ? word_i : words_q[K-1:0];

  assign {shifted, head_o} = {top, words_q};

  always @(posedge clk_i) if (shift_i) words_q <= shifted;
endmodule
