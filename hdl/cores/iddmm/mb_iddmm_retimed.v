// IDDMM in architecture 3, on the common port list: mb_iddmm with its registers moved to where an FPGA clocks fastest.
//
// Operands, result, constant and passes are those of mb_iddmm. STAGES, from 2 to 6, is the clocks of a wide product,
// LATENCY, and those of the one for q. A product takes passes * (n + 2 + STAGES) + LATENCY + 1 clocks. n = ceil(N/K)
// must be 5 or more, so that A[0] is in its RAM when the next pass needs it. With DIGIT_PORT the word port moves a
// digit in every clock, and K is at most 32.
//
// With more STAGES the multipliers are those of mb_mul_piped in LUTs, and K decides the number. n must exceed LATENCY.
module mb_iddmm_retimed #(
  parameter N          = 256,
  parameter K          = 18,
  parameter HARD       = 1,
  parameter STAGES     = 2,
  parameter CHAINABLE  = 0,
  parameter BLOCK      = 0,
  parameter DIGIT_PORT = 0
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
  localparam DIGITS    = (N + K - 1) / K;
  localparam ADDR      = $clog2(DIGITS + 1);
  localparam BOOTH     = STAGES > 6;
  localparam LATENCY   = BOOTH ? STAGES / 2 : STAGES > 4 ? 3 : STAGES > 3 ? 2 : 1;
  localparam IN_WORDS  = (N + CHAINABLE + 31) / 32;
  localparam OUT_WORDS = (N + 32) / 32;

  localparam [1:0] SEL_X = 2'd0, SEL_Y = 2'd1, SEL_P = 2'd2, SEL_CONSTANT = 2'd3;

  generate
    if (K < 2 || DIGITS < 5 || STAGES < 2 || (BOOTH && (HARD != 0 || DIGITS <= LATENCY))) begin : gen_illegal
      illegal_parameter_N_K_or_STAGES u_stop ();
    end
  endgenerate

  // Sequencing

  wire            start = start_i && ready_o;
  wire [ADDR-1:0] i, j, a_addr;
  wire            take_y, take_q, use_a, e_carries, step, top, carries, result, last_result;

  mb_iddmm_retimed_control #(
    .DIGITS(DIGITS), .PASSES(DIGITS + CHAINABLE), .STAGES(STAGES), .LATENCY(LATENCY), .ADDR(ADDR)
  ) u_control (
    .clk_i(clk_i), .rst_i(rst_i), .start_i(start), .ready_o(ready_o), .done_o(done_o),
    .i_o(i), .j_o(j), .a_addr_o(a_addr), .take_y_o(take_y), .take_q_o(take_q),
    .use_a_o(use_a), .e_carries_o(e_carries), .step_o(step), .top_o(top), .carries_o(carries),
    .result_o(result), .last_result_o(last_result)
  );

  // The word port. Writes wait for the top digit of the result, which comes in the clock of done_o.

  wire            loading  = ready_o && !done_o;
  wire            constant = in_sel_i == SEL_CONSTANT;
  wire            load, read_a;
  wire [ADDR-1:0] unload_addr;
  wire [K-1:0]    load_digit, x, y, p, a, u;

  generate
    if (DIGIT_PORT != 0) begin : gen_digit_port
      mb_window_loader #(.K(K), .DIGITS(DIGITS + 1), .WORDS(IN_WORDS)) u_loader (
        .clk_i(clk_i), .rst_i(rst_i), .enable_i(loading), .single_i(constant),
        .in_valid_i(in_valid_i), .in_ready_o(in_ready_o), .in_data_i(in_data_i), .we_o(load), .digit_o(load_digit)
      );
      mb_window_unloader #(.K(K), .DIGITS(DIGITS + 1), .WORDS(OUT_WORDS)) u_unloader (
        .clk_i(clk_i), .clear_i(rst_i || start), .start_i(done_o),
        .addr_o(unload_addr), .read_o(read_a), .digit_i(a),
        .out_valid_o(out_valid_o), .out_ready_i(out_ready_i), .out_data_o(out_data_o)
      );
    end else begin : gen_chunk_port
      assign read_a = 1'b1;

      mb_chunk_loader #(.K(K), .DIGITS(DIGITS + 1), .WORDS(IN_WORDS)) u_loader (
        .clk_i(clk_i), .rst_i(rst_i), .enable_i(loading), .single_i(constant),
        .in_valid_i(in_valid_i), .in_ready_o(in_ready_o), .in_data_i(in_data_i), .we_o(load), .digit_o(load_digit)
      );
      mb_chunk_unloader #(.K(K), .DIGITS(DIGITS + 1), .WORDS(OUT_WORDS)) u_unloader (
        .clk_i(clk_i), .clear_i(rst_i || start), .start_i(done_o), .addr_o(unload_addr), .digit_i(a),
        .out_valid_o(out_valid_o), .out_ready_i(out_ready_i), .out_data_o(out_data_o)
      );
    end
  endgenerate

  // The four RAMs share one registered write port. Operands and results alike are n + 1 digits in order, so one counter
  // gives its address. The last pass also writes over the operands that are fed back.

  wire [ADDR-1:0] write_addr, unused_write_next;
  wire            unused_write_last;
  reg  [K-1:0]    write_q, p_inv_q;
  reg  [1:0]      feedback_q;
  reg             x_we_q, y_we_q, p_we_q, p_inv_we_q, a_we_q, write_step_q;

  wire feed = result && last_result;

  always @(posedge clk_i) begin
    write_q      <= result ? u : load_digit;
    x_we_q       <= (load && in_sel_i == SEL_X) || (feed && feedback_q[0]);
    y_we_q       <= (load && in_sel_i == SEL_Y) || (feed && feedback_q[1]);
    p_we_q       <= load && in_sel_i == SEL_P;
    p_inv_we_q   <= load && constant;
    a_we_q       <= result;
    write_step_q <= !rst_i && (result || (load && !constant));
    if (p_inv_we_q) p_inv_q    <= write_q;
    if (ready_o)    feedback_q <= feedback_i;
  end

  mb_counter #(.COUNT(DIGITS + 1)) u_write_addr (
    .clk_i(clk_i), .clear_i(rst_i), .step_i(write_step_q),
    .value_o(write_addr), .next_o(unused_write_next), .last_o(unused_write_last)
  );

  mb_ram #(.WIDTH(K), .ADDR(ADDR), .BLOCK(BLOCK)) u_x (
    .clk_i(clk_i), .we_i(x_we_q), .waddr_i(write_addr), .wdata_i(write_q), .re_i(1'b1), .raddr_i(j), .rdata_o(x)
  );
  mb_ram #(.WIDTH(K), .ADDR(ADDR), .BLOCK(BLOCK)) u_y (
    .clk_i(clk_i), .we_i(y_we_q), .waddr_i(write_addr), .wdata_i(write_q), .re_i(1'b1), .raddr_i(i), .rdata_o(y)
  );
  mb_ram #(.WIDTH(K), .ADDR(ADDR), .BLOCK(BLOCK)) u_p (
    .clk_i(clk_i), .we_i(p_we_q), .waddr_i(write_addr), .wdata_i(write_q), .re_i(1'b1), .raddr_i(j), .rdata_o(p)
  );
  // Each of its two readers gives the address 0 while the other needs a digit.
  mb_ram #(.WIDTH(K), .ADDR(ADDR), .BLOCK(BLOCK)) u_a (
    .clk_i(clk_i), .we_i(a_we_q), .waddr_i(write_addr), .wdata_i(write_q),
    .re_i(read_a), .raddr_i(a_addr | unload_addr), .rdata_o(a)
  );

  mb_iddmm_retimed_datapath #(
    .K(K), .HARD(HARD), .BOOTH(BOOTH), .LATENCY(LATENCY), .Q_LATENCY(STAGES - LATENCY)
  ) u_datapath (
    .clk_i(clk_i), .take_y_i(take_y), .take_q_i(take_q), .use_a_i(use_a),
    .e_carries_i(e_carries), .carries_i(carries), .step_i(step), .top_i(top),
    .x_i(x), .y_i(y), .p_i(p), .a_i(a), .p_inv_i(p_inv_q), .u_o(u)
  );
endmodule
