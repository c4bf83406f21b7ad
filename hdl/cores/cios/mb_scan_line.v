// A shift register of WORDS words of K bits, in flip-flops, or with LUT_RAM in a RAM whose addresses move instead.
//
// shift_i moves every word down by one, and the top takes word_i. head_o is the lowest word, and top_o the highest.
// With CLEARS, clear_i zeroes all words. Without it they are undefined after clear_i, which a RAM needs once.
module mb_scan_line #(
  parameter K       = 32,
  parameter WORDS   = 8,
  parameter LUT_RAM = 0,
  parameter CLEARS  = 0
) (
  input  wire         clk_i,
  input  wire         clear_i,
  input  wire         shift_i,
  input  wire [K-1:0] word_i,
  output wire [K-1:0] head_o,
  output wire [K-1:0] top_o
);
  localparam ADDR = WORDS > 1 ? $clog2(WORDS) : 1;
  localparam integer LAST = WORDS - 1;

  wire zero = CLEARS != 0 && clear_i;

  generate
    if (LUT_RAM != 0 && WORDS > 2) begin : gen_ram
      wire [ADDR-1:0] read_addr, unused_next;
      wire [K-1:0]    stored;
      wire            last;
      reg  [ADDR-1:0] write_addr_q;
      reg  [K-1:0]    top_q;
      reg             filled_q;

      mb_counter #(.COUNT(WORDS)) u_addr (
        .clk_i(clk_i), .clear_i(clear_i), .step_i(shift_i), .value_o(read_addr), .next_o(unused_next), .last_o(last)
      );
      mb_ram #(.WIDTH(K), .ADDR(ADDR), .BLOCK(0)) u_words (
        .clk_i(clk_i), .we_i(shift_i), .waddr_i(write_addr_q), .wdata_i(word_i),
        .re_i(shift_i), .raddr_i(read_addr), .rdata_o(stored)
      );

      // Each shift writes the place that the one before it has read.
      always @(posedge clk_i) begin
        if (clear_i)      write_addr_q <= LAST[ADDR-1:0];
        else if (shift_i) write_addr_q <= read_addr;
        if (zero)         {filled_q, top_q} <= {K+1{1'b0}};
        else if (shift_i) {filled_q, top_q} <= {filled_q || last, word_i};
      end

      assign head_o = CLEARS == 0 || filled_q ? stored : {K{1'b0}};
      assign top_o  = top_q;
    end else begin : gen_flip_flops
      reg  [K*WORDS-1:0] words_q;
      wire [K*WORDS-1:0] shifted;

      assign {shifted, head_o} = {word_i, words_q};
      assign top_o             = words_q[K*WORDS-1 -: K];

      always @(posedge clk_i) begin
        if (zero)         words_q <= {K*WORDS{1'b0}};
        else if (shift_i) words_q <= shifted;
      end
    end
  endgenerate
endmodule
