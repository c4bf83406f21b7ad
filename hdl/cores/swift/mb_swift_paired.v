// swift with one multiplier, which makes two products of digits at once. Its R, ranges and constant are those of
// mb_swift.
//
// A row adds q*p[j] + x*Y[j-1] to column j. That is (x + p[j]) * (q + Y[j-1]), less x*q and p[j]*Y[j-1]. The first of
// those is the same along a row, and the second in every row. Over a whole product it makes no difference if row i
// takes p[i]*Y[i-1] from each of its columns instead, so a row has one correction, D = x*q + p[i]*Y[i-1].
module mb_swift_paired #(
  parameter N         = 256,
  parameter K         = 22,
  parameter HARD      = 0,
  parameter WORD_PORT = 0
) (
  input  wire        clk_i,
  input  wire        rst_i,

  input  wire        in_valid_i,
  output wire        in_ready_o,
  input  wire [1:0]  in_sel_i,
  input  wire [31:0] in_data_i,

  input  wire        start_i,
  output wire        ready_o,
  input  wire [1:0]  feedback_i,
  output wire        done_o,

  output wire        out_valid_o,
  input  wire        out_ready_i,
  output wire [31:0] out_data_o
);
  function integer larger(input integer a, input integer b);
    larger = a > b ? a : b;
  endfunction

  localparam DIGITS   = larger(2, (N + K + 1) / K);
  localparam WORDS    = (N + 32) / 32;
  localparam LEVELS   = ($clog2((DIGITS + 1) / 16 + 1) + 1) / 2;
  localparam MULTIPLY = HARD != 0 ? 2 + $clog2(2 * ((K + 18) / 18) - 1) : 1 + $clog2((K + 4) / 3);
  // The clocks from one q to the next, if nothing waits: it passes the multiplier twice.
  localparam LOOP     = 2 * (MULTIPLY + 1) + 6;
  localparam PERIOD   = larger(DIGITS + 4, LOOP);
  localparam ADDR     = $clog2(larger(larger(16, (32 * WORDS + K - 1) / K), PERIOD - 2));

  generate
    if (K < 8) begin : gen_illegal
      illegal_parameter_K_is_below_8 u_stop ();
    end
  endgenerate

  wire [ADDR-1:0] x_addr, y_addr, p_addr, t_addr, unused_addr;
  wire [K-1:0]    x, y, p, t, t_next, caught, low;
  wire [K:0]      b;
  wire [K+1:0]    high;
  wire            busy, fetch, x_re, p_re, t_re, quotient, q_clear, q_load;
  wire            t_top, corrects, counts, d_load, d_add, skips, carries, sync, t_we, catches, result;
  reg  [K-1:0]    q_q;
  reg  [K:0]      a_q, b_q;

  assign ready_o = !busy;

  mb_swift_paired_control #(
    .DIGITS(DIGITS), .PERIOD(PERIOD), .READ(2 + LEVELS), .LEAD(HARD != 0 ? 0 : 1), .PRODUCT(MULTIPLY + 1), .ADDR(ADDR)
  ) u_control (
    .clk_i(clk_i), .rst_i(rst_i), .start_i(start_i), .busy_o(busy), .done_o(done_o),
    .x_addr_o(x_addr), .x_re_o(x_re), .p_addr_o(p_addr), .p_re_o(p_re), .y_addr_o(y_addr),
    .fetch_i(fetch), .t_addr_o(t_addr), .t_re_o(t_re),
    .quotient_o(quotient), .q_clear_o(q_clear), .q_load_o(q_load),
    .t_top_o(t_top), .corrects_o(corrects), .counts_o(counts), .d_load_o(d_load), .d_add_o(d_add), .skips_o(skips),
    .carries_o(carries), .sync_o(sync), .t_we_o(t_we), .catch_o(catches), .result_o(result)
  );

  mb_swift_operands #(
    .K(K), .DIGITS(DIGITS), .WORDS(WORDS), .PAIRED(1), .LEVELS(LEVELS), .ADDR(ADDR), .WORD_PORT(WORD_PORT)
  ) u_operands (
    .clk_i(clk_i), .rst_i(rst_i),
    .in_valid_i(in_valid_i), .in_ready_o(in_ready_o), .in_sel_i(in_sel_i), .in_data_i(in_data_i),
    .out_valid_o(out_valid_o), .out_ready_i(out_ready_i), .out_data_o(out_data_o),
    .start_i(start_i), .feedback_i(feedback_i), .busy_i(busy), .done_i(done_o),
    .t_i(t_next), .sync_i(sync), .t_we_i(t_we), .catch_i(catches), .result_i(result), .caught_o(caught),
    .addr_o(unused_addr), .fetch_o(fetch),
    .x_re_i(x_re), .x_addr_i(x_addr), .x_o(x), .y_re_i(busy), .y_addr_i(y_addr), .y_o(y),
    .p_re_i(p_re), .p_addr_i(p_addr), .p_o(p), .t_re_i(t_re), .t_addr_i(t_addr), .t_o(t)
  );

  // Where T[0] is made before its slot, it waits in the port's register.
  mb_add_either #(.W(K)) u_b (
    .a_i(y), .b_i(q_q), .c_i(PERIOD == LOOP ? t_next : caught), .other_i(quotient), .sum_o(b)
  );

  always @(posedge clk_i) begin
    a_q <= {1'b0, x} + {1'b0, p};
    b_q <= b;
    if (q_clear)     q_q <= {K{1'b0}};
    else if (q_load) q_q <= low;
  end

  mb_mul_piped #(.W(K + 1), .LOW(K), .HARD(HARD), .LATENCY(MULTIPLY)) u_mul (
    .clk_i(clk_i), .a_i(a_q), .b_i(b_q), .low_o(low), .high_o(high)
  );

  mb_swift_paired_sum #(.K(K)) u_sum (
    .clk_i(clk_i), .t_i(t), .t_top_i(t_top), .low_i(low), .high_i(high),
    .corrects_i(corrects), .counts_i(counts), .d_load_i(d_load), .d_add_i(d_add), .skips_i(skips),
    .carries_i(carries), .t_o(t_next)
  );
endmodule
