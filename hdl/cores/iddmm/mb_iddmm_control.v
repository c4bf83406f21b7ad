// IDDMM's sequencer. A pass is STAGES + 1 clocks that form q, then one clock to issue each step j = 0..DIGITS.
//
// The addresses lead their step by one clock, for the registered RAMs. The result_* outputs and last_pass_o trail it
// by STAGES clocks, so that the end of one pass overlaps the start of the next.
//
// Its states, each with the register that is high in it. Those of neighbouring passes overlap:
//   Idle   ready_o        until start_i
//   Begin  pass_begins_q  the first clock of a pass; X[0] and Y[i] go into the multiplier
//   LoadQ  load_q_o       STAGES clocks later, when q is there
//   Issue  issue_o        one clock for each step; then Begin, unless this was the last pass
//   Write  result_we_o    trails Issue, and stores each digit of A
//   Done   done_o         one clock, the first of Idle
module mb_iddmm_control #(
  parameter DIGITS = 16,
  parameter PASSES = 16,
  parameter STAGES = 1,
  parameter ADDR   = 5
) (
  input  wire            clk_i,
  input  wire            rst_i,
  input  wire            start_i,
  output reg             ready_o,
  output reg             done_o,

  output wire [ADDR-1:0] j_next_o,
  output wire [ADDR-1:0] i_next_o,
  output wire            y_re_o,

  output reg             first_pass_o,
  output wire            load_q_o,
  output reg             issue_o,
  output wire            issue_top_o,

  output reg             result_we_o,
  output wire [ADDR-1:0] result_addr_o,
  output wire            result_top_o,
  output wire            last_pass_o
);
  wire [ADDR-1:0] unused_j, unused_i, unused_result_next;
  wire            last_pass, result_step, unused_result_last;
  reg             pass_begins_q;

  mb_counter #(.COUNT(DIGITS + 1), .WIDTH(ADDR)) u_j (
    .clk_i(clk_i), .clear_i(rst_i), .step_i(issue_o), .value_o(unused_j), .next_o(j_next_o), .last_o(issue_top_o)
  );
  mb_counter #(.COUNT(PASSES), .WIDTH(ADDR)) u_i (
    .clk_i(clk_i), .clear_i(rst_i), .step_i(issue_top_o), .value_o(unused_i), .next_o(i_next_o), .last_o(last_pass)
  );
  mb_counter #(.COUNT(DIGITS), .WIDTH(ADDR)) u_result_addr (
    .clk_i(clk_i), .clear_i(rst_i), .step_i(result_we_o),
    .value_o(result_addr_o), .next_o(unused_result_next), .last_o(unused_result_last)
  );

  mb_delay #(.WIDTH(4), .DEPTH(STAGES)) u_trail (
    .clk_i(clk_i), .clear_i(rst_i),
    .d_i({pass_begins_q, issue_o, issue_top_o, last_pass}),
    .q_o({load_q_o, result_step, result_top_o, last_pass_o})
  );

  // Y[i] stays in the RAM's output register for the whole pass, even while the result is written over it.
  assign y_re_o = ready_o || issue_top_o;

  wire finish = result_top_o && last_pass_o;

  always @(posedge clk_i) begin
    if (rst_i) begin
      ready_o       <= 1'b1;
      done_o        <= 1'b0;
      pass_begins_q <= 1'b0;
      issue_o       <= 1'b0;
      result_we_o   <= 1'b0;
    end else begin
      ready_o       <= finish || (ready_o && !start_i);
      done_o        <= finish;
      pass_begins_q <= start_i || (issue_top_o && !last_pass);
      issue_o       <= load_q_o || (issue_o && !issue_top_o);
      // Step 0 yields the zero digit that is shifted out; step j yields A[j-1].
      result_we_o   <= result_step && !result_top_o;
    end
    first_pass_o <= ready_o || (first_pass_o && !issue_top_o);
  end
endmodule
