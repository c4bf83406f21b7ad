// MWR2MM's sequencer: N passes, one for each bit of X, of WORDS + 1 word steps each, with no gap between them.
//
// A step is fetched in one clock, added in the next, and its word of S is written in the one after. j_next_o leads the
// fetch by one clock, for the registered RAMs. x_next_o asks for the next bit of X, and x_load_o says that this is
// bit 0 of the word at x_addr_o. That address has stood for a clock by then.
//
// Its states, each with the register that is high in it:
//   Idle   ready_o   until start_i
//   Begin  begins_q  one clock, which loads the first word of X
//   Fetch  fetch_o   one clock for each step of each pass
//   End    ends_q    one clock, in which the last step is added
//   Done   done_o    one clock, the first of Idle
module mb_mwr2mm_control #(
  parameter N     = 256,
  parameter W     = 32,
  parameter WORDS = 8,
  parameter ADDR  = 4
) (
  input  wire            clk_i,
  input  wire            rst_i,
  input  wire            start_i,
  output reg             ready_o,
  output reg             done_o,

  output wire [ADDR-1:0] x_addr_o,
  output wire            x_next_o,
  output wire            x_load_o,
  output wire [ADDR-1:0] j_next_o,

  output reg             fetch_o,
  output reg             first_word_o,
  output reg             first_pass_o,

  output wire            write_o,
  output wire [ADDR-1:0] write_addr_o,
  // The word is one of the result's, other than the extra top one.
  output wire            write_result_o
);
  wire [$clog2(N)-1:0] unused_i, unused_i_next;
  wire [$clog2(W)-1:0] unused_bit, unused_bit_next;
  wire [ADDR-1:0]      j, unused_x_next;
  wire                 top_word, last_pass, last_bit, unused_x_last;
  reg                  begins_q, ends_q;

  mb_counter #(.COUNT(WORDS + 1), .WIDTH(ADDR)) u_j (
    .clk_i(clk_i), .clear_i(rst_i), .step_i(fetch_o), .value_o(j), .next_o(j_next_o), .last_o(top_word)
  );
  mb_counter #(.COUNT(N)) u_i (
    .clk_i(clk_i), .clear_i(ready_o), .step_i(top_word), .value_o(unused_i), .next_o(unused_i_next), .last_o(last_pass)
  );
  mb_counter #(.COUNT(W)) u_bit (
    .clk_i(clk_i), .clear_i(ready_o), .step_i(top_word),
    .value_o(unused_bit), .next_o(unused_bit_next), .last_o(last_bit)
  );
  mb_counter #(.COUNT(WORDS), .WIDTH(ADDR)) u_x_addr (
    .clk_i(clk_i), .clear_i(rst_i || ends_q), .step_i(x_load_o),
    .value_o(x_addr_o), .next_o(unused_x_next), .last_o(unused_x_last)
  );

  assign x_next_o = begins_q || top_word;
  assign x_load_o = begins_q || (top_word && last_bit);

  mb_delay #(.WIDTH(ADDR + 2), .DEPTH(2)) u_trail (
    .clk_i(clk_i), .clear_i(rst_i),
    .d_i({j, fetch_o, fetch_o && last_pass && !top_word}), .q_o({write_addr_o, write_o, write_result_o})
  );

  always @(posedge clk_i) begin
    if (rst_i) begin
      ready_o  <= 1'b1;
      begins_q <= 1'b0;
      fetch_o  <= 1'b0;
      ends_q   <= 1'b0;
      done_o   <= 1'b0;
    end else begin
      ready_o  <= ends_q || (ready_o && !start_i);
      begins_q <= start_i;
      fetch_o  <= begins_q || (fetch_o && !(top_word && last_pass));
      ends_q   <= top_word && last_pass;
      done_o   <= ends_q;
    end
    first_word_o <= x_next_o;
    first_pass_o <= begins_q || (first_pass_o && !top_word);
  end
endmodule
