// Sends a value of BITS bits, which the caller holds steady, as WORDS bus words, lowest first.
//
// The first word is valid from the clock after start_i. clear_i drops the rest, and wins over start_i.
module mb_word_unloader #(
  parameter BITS  = 257,
  parameter WORDS = (BITS + 31) / 32
) (
  input  wire            clk_i,
  input  wire            clear_i,
  input  wire            start_i,
  input  wire [BITS-1:0] value_i,

  output reg             out_valid_o,
  input  wire            out_ready_i,
  output wire [31:0]     out_data_o
);
  localparam INDEX = WORDS > 1 ? $clog2(WORDS) : 1;

  wire [INDEX-1:0] index, unused_next;
  wire             last;
  wire             taken = out_valid_o && out_ready_i;

  mb_counter #(.COUNT(WORDS)) u_index (
    .clk_i(clk_i), .clear_i(clear_i), .step_i(taken), .value_o(index), .next_o(unused_next), .last_o(last)
  );

  always @(posedge clk_i) out_valid_o <= !clear_i && (start_i || (out_valid_o && !(taken && last)));

  wire [32*WORDS+BITS-1:0] padded = {{32*WORDS{1'b0}}, value_i};
  wire [32*WORDS-1:0]      words  = padded[32*WORDS-1:0];
  wire [BITS-1:0]          unused = padded[32*WORDS +: BITS];

  assign out_data_o = words[index*32 +: 32];
endmodule
