// MWR2^kMM's sequencer: a pass for each of DIGITS digits, and a final one for the subtraction. A pass is STAGES + 1
// clocks that form q, then one clock to issue each of WORDS steps.
//
// j_next_o leads its step by one clock, for the registered RAMs. sum_* trail it by STAGES clocks, and store_* by one
// more, since a shifted word needs bits of the next sum. The end of one pass overlaps the start of the next.
//
// Its states, each with the register that is high in it. Those of neighbouring passes overlap:
//   Idle   ready_o        until start_i
//   Begin  pass_begins_q  the first clock of a pass
//   LoadQ  load_q_o       STAGES clocks later, when q is there
//   Issue  issue_q        one clock for each word; then Begin, unless this was the final pass
//   Store  store_o        trails Issue, and writes each shifted word
//   Final  final_pass_o   the whole of the pass that subtracts
//   Done   done_o         one clock, the first of Idle
module mb_mwr2kmm_control #(
  parameter DIGITS = 17,
  parameter WORDS  = 9,
  parameter STAGES = 0,
  parameter ADDR   = 4
) (
  input  wire            clk_i,
  input  wire            rst_i,
  input  wire            start_i,
  output reg             ready_o,
  output reg             done_o,

  output wire [ADDR-1:0] j_next_o,
  output wire            issue_top_o,
  output reg             first_pass_o,
  output wire            last_digit_o,
  output reg             final_pass_o,
  output wire            load_q_o,

  output wire            sum_step_o,
  output wire            sum_final_o,

  output reg             store_o,
  output wire [ADDR-1:0] store_addr_o,
  output reg             store_top_o,
  output reg             store_final_o
);
  localparam INDEX = DIGITS > 1 ? $clog2(DIGITS) : 1;

  wire [ADDR-1:0]  unused_j, unused_store_next;
  wire [INDEX-1:0] unused_i, unused_i_next;
  wire             sum_top, unused_store_last;
  reg              pass_begins_q, issue_q;

  mb_counter #(.COUNT(WORDS), .WIDTH(ADDR)) u_j (
    .clk_i(clk_i), .clear_i(rst_i), .step_i(issue_q), .value_o(unused_j), .next_o(j_next_o), .last_o(issue_top_o)
  );
  mb_counter #(.COUNT(DIGITS)) u_i (
    .clk_i(clk_i), .clear_i(ready_o), .step_i(issue_top_o),
    .value_o(unused_i), .next_o(unused_i_next), .last_o(last_digit_o)
  );
  mb_counter #(.COUNT(WORDS), .WIDTH(ADDR)) u_store_addr (
    .clk_i(clk_i), .clear_i(rst_i), .step_i(store_o),
    .value_o(store_addr_o), .next_o(unused_store_next), .last_o(unused_store_last)
  );

  mb_delay #(.WIDTH(4), .DEPTH(STAGES)) u_trail (
    .clk_i(clk_i), .clear_i(rst_i),
    .d_i({pass_begins_q, issue_q, issue_top_o, final_pass_o}), .q_o({load_q_o, sum_step_o, sum_top, sum_final_o})
  );

  wire finish = store_top_o && store_final_o;

  always @(posedge clk_i) begin
    if (rst_i) begin
      ready_o       <= 1'b1;
      done_o        <= 1'b0;
      pass_begins_q <= 1'b0;
      issue_q       <= 1'b0;
      final_pass_o  <= 1'b0;
      store_o       <= 1'b0;
      store_top_o   <= 1'b0;
    end else begin
      ready_o       <= finish || (ready_o && !start_i);
      done_o        <= finish;
      pass_begins_q <= start_i || (issue_top_o && !final_pass_o);
      issue_q       <= load_q_o || (issue_q && !issue_top_o);
      final_pass_o  <= issue_top_o ? last_digit_o && !final_pass_o : final_pass_o;
      store_o       <= sum_step_o;
      store_top_o   <= sum_top;
    end
    store_final_o <= sum_final_o;
    first_pass_o  <= ready_o || (first_pass_o && !issue_top_o);
  end
endmodule
