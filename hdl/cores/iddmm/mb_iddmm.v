// IDDMM, the iterative digit-digit Montgomery multiplier, on the common port list.
//
// X, Y, p and the accumulator A are in RAM, and one digit step is made per clock. With n = ceil(N/K) the result
// is (X*Y + Q*p) / R, below 2p: for X, Y < p with R = 2^(K*n), or, if CHAINABLE, for X, Y < 2p with R = 2^(K*(n+1)).
// The constant is -1/p mod 2^K. A product takes passes * (n + 2 + STAGES) + STAGES clocks, for n or n + 1 passes.
// The RAMs are block RAM if BLOCK, and else LUT RAM.
module mb_iddmm #(
  parameter N         = 256,
  parameter K         = 16,
  parameter ARCH      = 2,
  parameter HARD      = 1,
  parameter STAGES    = 1,
  parameter CHAINABLE = 0,
  parameter BLOCK     = 1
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
  localparam DIGITS = (N + K - 1) / K;
  localparam ADDR   = $clog2(DIGITS + 1);
  // The accumulator stays below X + p, which is 3p in the chainable form.
  localparam TOP    = CHAINABLE != 0 ? 2 : 1;
  // With so few digits, A[0] is still on its way to the RAM when the next pass needs it for q.
  localparam FORWARD = DIGITS <= STAGES + 1;

  localparam [1:0] SEL_X = 2'd0, SEL_Y = 2'd1, SEL_P = 2'd2, SEL_CONSTANT = 2'd3;

  generate
    if (K < 2 || ARCH < 1 || ARCH > 2 || STAGES < 0 || STAGES > 2) begin : gen_illegal
      illegal_parameter_K_ARCH_or_STAGES u_stop ();
    end
  endgenerate

  // Sequencing

  wire            start = start_i && ready_o;
  wire [ADDR-1:0] j_next, i_next, result_addr;
  wire            y_re, first_pass, load_q, issue, issue_top, result_we, result_top, last_result;

  mb_iddmm_control #(
    .DIGITS(DIGITS), .PASSES(DIGITS + CHAINABLE), .STAGES(STAGES), .ADDR(ADDR)
  ) u_control (
    .clk_i(clk_i), .rst_i(rst_i), .start_i(start), .ready_o(ready_o), .done_o(done_o),
    .j_next_o(j_next), .i_next_o(i_next), .y_re_o(y_re),
    .first_pass_o(first_pass), .load_q_o(load_q), .issue_o(issue), .issue_top_o(issue_top),
    .result_we_o(result_we), .result_addr_o(result_addr), .result_top_o(result_top), .last_pass_o(last_result)
  );

  // Operands. The last pass writes each result digit over the operands that it has finished with. The chainable
  // form's top digit follows in the clock of done_o, long before a next product reads it.

  wire            load_we;
  wire [ADDR-1:0] load_addr;
  wire [K-1:0]    load_digit, u, x, y, p, a_stored;
  wire [TOP-1:0]  top_d;
  reg  [TOP-1:0]  top_q;
  reg  [K-1:0]    p_inv_q;
  reg  [1:0]      feedback_q;

  wire [K+TOP-1:0] top_padded = {{K{1'b0}}, top_q};
  wire [K-1:0]     top_digit  = top_padded[K-1:0];
  wire [TOP-1:0]   unused_top = top_padded[K +: TOP];

  wire feed_top = CHAINABLE != 0 && done_o;
  wire loading  = ready_o && !feed_top;

  mb_digit_loader #(.K(K), .DIGITS(DIGITS + 1), .WORDS((N + CHAINABLE + 31) / 32)) u_loader (
    .clk_i(clk_i), .rst_i(rst_i), .enable_i(loading), .single_i(in_sel_i == SEL_CONSTANT),
    .in_valid_i(in_valid_i), .in_ready_o(in_ready_o), .in_data_i(in_data_i),
    .we_o(load_we), .addr_o(load_addr), .digit_o(load_digit)
  );

  always @(posedge clk_i) begin
    if (load_we && in_sel_i == SEL_CONSTANT) p_inv_q    <= load_digit;
    if (start)                               feedback_q <= feedback_i;
    if (result_top)                          top_q      <= top_d;
  end

  wire            feed       = (result_we && last_result) || feed_top;
  wire [ADDR-1:0] write_addr = loading ? load_addr : feed_top ? DIGITS[ADDR-1:0] : result_addr;
  wire [K-1:0]    write_data = loading ? load_digit : feed_top ? top_digit : u;

  mb_ram #(.WIDTH(K), .ADDR(ADDR), .BLOCK(BLOCK)) u_x (
    .clk_i(clk_i), .we_i((load_we && in_sel_i == SEL_X) || (feed && feedback_q[0])),
    .waddr_i(write_addr), .wdata_i(write_data), .re_i(1'b1), .raddr_i(j_next), .rdata_o(x)
  );
  mb_ram #(.WIDTH(K), .ADDR(ADDR), .BLOCK(BLOCK)) u_y (
    .clk_i(clk_i), .we_i((load_we && in_sel_i == SEL_Y) || (feed && feedback_q[1])),
    .waddr_i(write_addr), .wdata_i(write_data), .re_i(y_re), .raddr_i(i_next), .rdata_o(y)
  );
  mb_ram #(.WIDTH(K), .ADDR(ADDR), .BLOCK(BLOCK)) u_p (
    .clk_i(clk_i), .we_i(load_we && in_sel_i == SEL_P),
    .waddr_i(load_addr), .wdata_i(load_digit), .re_i(1'b1), .raddr_i(j_next), .rdata_o(p)
  );

  // Accumulator: digits 0 to n-1 in RAM, and digit n, which the source drops, in top_q.

  wire [ADDR-1:0] unload_addr;
  wire            unload_top;

  mb_ram #(.WIDTH(K), .ADDR(ADDR), .BLOCK(BLOCK)) u_a (
    .clk_i(clk_i), .we_i(result_we), .waddr_i(result_addr), .wdata_i(u),
    .re_i(1'b1), .raddr_i(ready_o ? unload_addr : j_next), .rdata_o(a_stored)
  );

  wire         a_zero = first_pass || (FORWARD && !issue);
  wire [K-1:0] a      = a_zero ? {K{1'b0}} : issue_top ? top_digit : a_stored;
  wire [K-1:0] a_forwarded;

  generate
    if (FORWARD) begin : gen_forward
      reg [K-1:0] a0_q;
      always @(posedge clk_i) begin
        if (ready_o)                                       a0_q <= {K{1'b0}};
        else if (result_we && result_addr == {ADDR{1'b0}}) a0_q <= u;
      end
      assign a_forwarded = a0_q;
    end else begin : gen_no_forward
      assign a_forwarded = {K{1'b0}};
    end
  endgenerate

  mb_iddmm_datapath #(.K(K), .ARCH(ARCH), .HARD(HARD), .STAGES(STAGES), .TOP(TOP)) u_datapath (
    .clk_i(clk_i), .load_q_i(load_q), .carry_i(issue && !issue_top),
    .x_i(x), .y_i(y), .p_i(p), .a_i(a), .a_forwarded_i(a_forwarded), .p_inv_i(p_inv_q),
    .u_o(u), .top_o(top_d)
  );

  mb_digit_unloader #(.K(K), .DIGITS(DIGITS + 1), .WORDS((N + 32) / 32)) u_unloader (
    .clk_i(clk_i), .clear_i(rst_i || start), .start_i(done_o),
    .addr_o(unload_addr), .last_o(unload_top), .digit_i(unload_top ? top_digit : a_stored),
    .out_valid_o(out_valid_o), .out_ready_i(out_ready_i), .out_data_o(out_data_o)
  );
endmodule
