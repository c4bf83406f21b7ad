// R2MM, the plain radix-2 Montgomery multiplier with its final subtraction, on the common port list.
//
// For X, Y < p the result is X*Y / 2^N mod p, below p. There is no constant. The accumulator is an ordinary binary
// number, and one full-width adder makes the N steps, then compares with p, then subtracts: N + 2 clocks.
//
// Its states, each with the register that is high in it. Each leads to the next:
//   Idle     ready_o    until start_i
//   Scan     scan_q     N clocks, one for each bit
//   Compare  compare_q  one clock, which finds whether the sum is at least p
//   Reduce   reduce_q   one clock, which subtracts p if so
//   Done     done_o     one clock, the first of Idle
module mb_r2mm #(
  parameter N = 256
) (
  input  wire        clk_i,
  input  wire        rst_i,

  input  wire        in_valid_i,
  output wire        in_ready_o,
  input  wire [1:0]  in_sel_i,
  input  wire [31:0] in_data_i,

  input  wire        start_i,
  output reg         ready_o,
  input  wire [1:0]  feedback_i,
  output reg         done_o,

  output wire        out_valid_o,
  input  wire        out_ready_i,
  output wire [31:0] out_data_o
);
  generate
    if (N < 4) begin : gen_illegal
      illegal_parameter_N_must_be_4_or_more u_stop ();
    end
  endgenerate

  // Sequencing. The result is fed back in the clock of done_o, in time for a start in that clock but not for a write.

  wire                 start = start_i && ready_o;
  wire [$clog2(N)-1:0] unused_step, unused_next;
  wire                 last_step;
  reg                  scan_q, compare_q, reduce_q;
  reg  [1:0]           feedback_q, feed_q;

  mb_counter #(.COUNT(N)) u_step (
    .clk_i(clk_i), .clear_i(ready_o), .step_i(1'b1), .value_o(unused_step), .next_o(unused_next), .last_o(last_step)
  );

  always @(posedge clk_i) begin
    if (rst_i) begin
      ready_o   <= 1'b1;
      scan_q    <= 1'b0;
      compare_q <= 1'b0;
      reduce_q  <= 1'b0;
      done_o    <= 1'b0;
      feed_q    <= 2'b00;
    end else begin
      ready_o   <= reduce_q || (ready_o && !start_i);
      scan_q    <= start || (scan_q && !last_step);
      compare_q <= scan_q && last_step;
      reduce_q  <= compare_q;
      done_o    <= reduce_q;
      feed_q    <= reduce_q ? feedback_q : 2'b00;
    end
    if (ready_o) feedback_q <= feedback_i;
  end

  assign in_ready_o = ready_o && !done_o;

  // Datapath. total_q is halved on its way out and not on its way in, so the subtraction needs no path of its own.

  wire [N-1:0] x, y, p;
  wire         unused_y = |y[N-1:1];
  reg  [N+1:0] total_q;
  reg          at_least_p_q;

  mb_csa_operands #(.N(N)) u_operands (
    .clk_i(clk_i), .write_i(in_valid_i && in_ready_o), .in_sel_i(in_sel_i), .in_data_i(in_data_i),
    .rotate_i(scan_q), .feed_i(feed_q), .result_i(total_q[N-1:0]), .x_o(x), .y_o(y), .p_o(p)
  );

  wire [N:0] s = total_q[N+1:1];

  wire add_x    = scan_q && y[0];
  wire add_p    = scan_q && (s[0] ^ (y[0] && x[0]));
  wire subtract = compare_q || (reduce_q && at_least_p_q);

  // As p is odd, -p is p with all its other bits inverted.
  wire [N:1] p_upper    = {1'b0, p[N-1:1]};
  wire       unused_one = p[0];
  wire [N:0] p_term     = {(p_upper & {N{add_p}}) | (~p_upper & {N{subtract}}), add_p || subtract};
  wire [N:0] x_term     = add_x ? {1'b0, x} : {N+1{1'b0}};

  wire [N+1:0] sum, carry;

  mb_csa_counters #(.WIDTH(N + 2)) u_row (
    .a_i({1'b0, s}), .b_i({1'b0, x_term}), .c_i({1'b0, p_term}), .sum_o(sum), .carry_o(carry)
  );

  wire [N+1:0] total_d = sum + carry;

  always @(posedge clk_i) begin
    if (start)                   total_q <= {N+2{1'b0}};
    else if (scan_q || reduce_q) total_q <= total_d;
    // The comparison is a subtraction of which only the carry is kept.
    at_least_p_q <= total_d[N+1];
  end

  mb_word_unloader #(.BITS(N)) u_unloader (
    .clk_i(clk_i), .clear_i(rst_i || start), .start_i(reduce_q), .value_i(total_q[N-1:0]),
    .out_valid_o(out_valid_o), .out_ready_i(out_ready_i), .out_data_o(out_data_o)
  );
endmodule
