// The sequencer of IDDMM's architecture 3. A pass is STAGES + 1 slots that form q, then one for each step 0..DIGITS.
//
// A slot's clock is the one in which its factors are in the multipliers' input registers. j_o leads that by two clocks.
// The product is there LATENCY clocks after it, and a_addr_o leads that by two.
//
// Its states, each with the register that is high in it. Those of neighbouring passes overlap:
//   Idle   ready_o      until start_i
//   Begin  begins_q[0]  the first slot of a pass, with X[0] and Y[i]
//   Fetch  fetch_q      two clocks ahead of each step; then Begin, unless this was the last pass
//   Write  result_o     trails Fetch, with each digit of A, from 0 to DIGITS
//   Done   done_o       one clock, the first of Idle and the last of Write
module mb_iddmm_retimed_control #(
  parameter DIGITS  = 15,
  parameter PASSES  = 15,
  parameter STAGES  = 2,
  parameter LATENCY = 1,
  parameter ADDR    = 4
) (
  input  wire            clk_i,
  input  wire            rst_i,
  input  wire            start_i,
  output reg             ready_o,
  output reg             done_o,

  output wire [ADDR-1:0] i_o,
  output wire [ADDR-1:0] j_o,
  output wire [ADDR-1:0] a_addr_o,
  output reg             take_y_o,
  output wire            take_q_o,

  // One clock ahead of the products: A counts in this pass, and carries_o will be high.
  output reg             use_a_o,
  output reg             e_carries_o,
  // With the products: they are those of a step, of step DIGITS, and of any other step.
  output wire            step_o,
  output wire            top_o,
  output reg             carries_o,

  output wire            result_o,
  output reg             last_result_o
);
  // Bit d of each is its bit 0, d clocks later.
  reg  [STAGES:0]    begins_q;
  wire [LATENCY+4:0] fetches;
  wire [LATENCY+2:0] tops;
  reg  [LATENCY+4:1] fetches_q;
  reg  [LATENCY+2:1] tops_q;
  reg                fetch_q, last_pass_q, ending_q;

  wire [ADDR-1:0] unused_i_next, unused_j_next;
  wire            last_digit, fetch_top;

  // i_o is the digit of the next pass, so Y[i] is safe in the multiplier when the result is written over it.
  mb_counter #(.COUNT(PASSES), .WIDTH(ADDR)) u_i (
    .clk_i(clk_i), .clear_i(rst_i), .step_i(begins_q[0]), .value_o(i_o), .next_o(unused_i_next), .last_o(last_digit)
  );
  mb_counter #(.COUNT(DIGITS + 1), .WIDTH(ADDR)) u_j (
    .clk_i(clk_i), .clear_i(rst_i), .step_i(fetch_q), .value_o(j_o), .next_o(unused_j_next), .last_o(fetch_top)
  );
  mb_delay #(.WIDTH(ADDR), .DEPTH(LATENCY)) u_a_addr (.clk_i(clk_i), .clear_i(1'b0), .d_i(j_o), .q_o(a_addr_o));

  assign fetches  = {fetches_q, fetch_q};
  assign tops     = {tops_q, fetch_top};
  assign take_q_o = begins_q[STAGES];
  assign step_o   = fetches[LATENCY+2];
  assign top_o    = tops[LATENCY+2];
  // Step 0 yields the zero digit that is shifted out; step j yields A[j-1], and the slot after the last A[DIGITS].
  assign result_o = fetches[LATENCY+4];

  wire ready_d = rst_i || ending_q || (ready_o && !start_i);

  always @(posedge clk_i) begin
    if (rst_i) begin
      {begins_q, fetches_q, tops_q} <= {STAGES+2*LATENCY+7{1'b0}};
      {fetch_q, ending_q, done_o}   <= 3'b000;
    end else begin
      begins_q  <= {begins_q[STAGES-1:0], start_i || (tops[2] && !last_pass_q)};
      fetch_q   <= begins_q[STAGES-2] || (fetch_q && !fetch_top);
      fetches_q <= fetches[LATENCY+3:0];
      tops_q    <= tops[LATENCY+1:0];
      ending_q  <= top_o && last_result_o;
      done_o    <= ending_q;
    end
    ready_o     <= ready_d;
    take_y_o    <= ready_d || tops[1];
    use_a_o     <= !ready_o && (use_a_o || tops[LATENCY+1]);
    e_carries_o <= fetches[LATENCY] && !tops[LATENCY];
    carries_o   <= e_carries_o;
    if (begins_q[0])           last_pass_q   <= last_digit;
    if (step_o && !result_o) last_result_o <= last_pass_q;
  end
endmodule
