// A register of WORDS words of K bits that is read one word at a time, with no multiplexer over its width.
//
// shift_i moves every word down by one. The top takes word_i if write_i, and else the word that leaves, so WORDS
// shifts either replace the value or bring it back. head_o is the lowest word.
module mb_scan_ring #(
  parameter K       = 32,
  parameter WORDS   = 8,
  parameter LUT_RAM = 0
) (
  input  wire         clk_i,
  input  wire         rst_i,
  input  wire         shift_i,
  input  wire         write_i,
  input  wire [K-1:0] word_i,
  output wire [K-1:0] head_o
);
  wire [K-1:0] unused_top;

  mb_scan_line #(.K(K), .WORDS(WORDS), .LUT_RAM(LUT_RAM)) u_line (
    .clk_i(clk_i), .clear_i(rst_i), .shift_i(shift_i), .word_i(write_i ? word_i : head_o),
    .head_o(head_o), .top_o(unused_top)
  );
endmodule
