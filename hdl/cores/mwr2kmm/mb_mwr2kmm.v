// MWR2^kMM, the word-serial Montgomery multiplier with Booth digits, on the common port list.
//
// X, Y, p and the signed accumulator S are in RAM, as e = max(ceil((N+K+2)/W), STAGES + 3) words of W bits, and
// one word step is made per clock. With D = ceil((N+1)/K) and X, Y < p the result is X*Y / 2^(K*D) mod p, below p. The
// constant is -1/p mod 2^K. A product takes (D + 1) * (e + STAGES + 1) + STAGES + 1 clocks.
// The RAMs are block RAM if BLOCK, and else LUT RAM.
module mb_mwr2kmm #(
  parameter N      = 256,
  parameter K      = 16,
  parameter W      = 32,
  parameter HARD   = 1,
  parameter STAGES = 0,
  parameter BLOCK  = 1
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
  localparam DIGITS    = (N + K) / K;
  localparam NEEDED    = (N + K + 2 + W - 1) / W;
  // With fewer words, S[0] would still be on its way to the RAM when the next pass needs it for q.
  localparam WORDS     = NEEDED > STAGES + 3 ? NEEDED : STAGES + 3;
  localparam ADDR      = $clog2(WORDS);
  localparam BUS_WORDS = (N + 31) / 32;

  localparam [1:0] SEL_X = 2'd0, SEL_Y = 2'd1, SEL_P = 2'd2, SEL_CONSTANT = 2'd3;

  generate
    if (K < 2 || K > 32 || K > W || STAGES < 0 || STAGES > 1) begin : gen_illegal
      illegal_parameter_K_W_or_STAGES u_stop ();
    end
  endgenerate

  // Sequencing

  wire            start = start_i && ready_o;
  wire [ADDR-1:0] j_next, store_addr;
  wire            issue_top, first_pass, last_digit, final_pass, load_q, sum_step, sum_final;
  wire            store, store_top, store_final;

  mb_mwr2kmm_control #(.DIGITS(DIGITS), .WORDS(WORDS), .STAGES(STAGES), .ADDR(ADDR)) u_control (
    .clk_i(clk_i), .rst_i(rst_i), .start_i(start), .ready_o(ready_o), .done_o(done_o),
    .j_next_o(j_next), .issue_top_o(issue_top), .first_pass_o(first_pass), .last_digit_o(last_digit),
    .final_pass_o(final_pass), .load_q_o(load_q), .sum_step_o(sum_step), .sum_final_o(sum_final),
    .store_o(store), .store_addr_o(store_addr), .store_top_o(store_top), .store_final_o(store_final)
  );

  // Operands. The final pass writes the result over those that are fed back.

  wire            load_ready, load_we;
  wire [ADDR-1:0] load_addr, x_addr, unload_addr;
  wire [W-1:0]    load_word, x, y, p, s, reduced;
  reg  [K-1:0]    p_inv_q;
  reg  [1:0]      feedback_q;

  wire constant = in_sel_i == SEL_CONSTANT;

  assign in_ready_o = constant ? ready_o : load_ready;

  mb_digit_loader #(.K(W), .DIGITS(WORDS), .WORDS(BUS_WORDS)) u_loader (
    .clk_i(clk_i), .rst_i(rst_i), .enable_i(ready_o && !constant), .single_i(1'b0),
    .in_valid_i(in_valid_i), .in_ready_o(load_ready), .in_data_i(in_data_i),
    .we_o(load_we), .addr_o(load_addr), .digit_o(load_word)
  );

  always @(posedge clk_i) begin
    if (ready_o && in_valid_i && constant) p_inv_q    <= in_data_i[K-1:0];
    if (start)                             feedback_q <= feedback_i;
  end

  wire            feed       = store && store_final;
  wire [ADDR-1:0] write_addr = ready_o ? load_addr : store_addr;
  wire [W-1:0]    write_data = ready_o ? load_word : reduced;

  mb_ram #(.WIDTH(W), .ADDR(ADDR), .BLOCK(BLOCK)) u_x (
    .clk_i(clk_i), .we_i((load_we && in_sel_i == SEL_X) || (feed && feedback_q[0])),
    .waddr_i(write_addr), .wdata_i(write_data), .re_i(1'b1), .raddr_i(x_addr), .rdata_o(x)
  );
  mb_ram #(.WIDTH(W), .ADDR(ADDR), .BLOCK(BLOCK)) u_y (
    .clk_i(clk_i), .we_i((load_we && in_sel_i == SEL_Y) || (feed && feedback_q[1])),
    .waddr_i(write_addr), .wdata_i(write_data), .re_i(1'b1), .raddr_i(j_next), .rdata_o(y)
  );
  mb_ram #(.WIDTH(W), .ADDR(ADDR), .BLOCK(BLOCK)) u_p (
    .clk_i(clk_i), .we_i(load_we && in_sel_i == SEL_P),
    .waddr_i(load_addr), .wdata_i(load_word), .re_i(1'b1), .raddr_i(j_next), .rdata_o(p)
  );

  // Word steps. The final pass has a zero digit and a zero q, so its sums are the words of S.

  wire         negative, below;
  wire [K-1:0] magnitude;
  wire [W-1:0] u;

  mb_mwr2kmm_booth #(.K(K), .W(W), .ADDR(ADDR)) u_booth (
    .clk_i(clk_i), .clear_i(rst_i || final_pass), .step_i(start || issue_top), .addr_o(x_addr), .word_i(x),
    .below_i(below && !ready_o), .negative_o(negative), .magnitude_o(magnitude)
  );

  mb_mwr2kmm_datapath #(.K(K), .W(W), .HARD(HARD), .STAGES(STAGES)) u_datapath (
    .clk_i(clk_i), .take_i(ready_o || issue_top), .zero_i(last_digit && !ready_o),
    .negative_i(negative), .magnitude_i(magnitude), .negative_o(below),
    .load_q_i(load_q), .no_q_i(final_pass), .step_i(sum_step),
    .y_i(y), .p_i(p), .s_i(first_pass ? {W{1'b0}} : s), .p_inv_i(p_inv_q), .u_o(u)
  );

  // The shift by K, and the subtraction. Every pass compares its sum with p * 2^K, which is to compare S with p. The
  // final pass does not shift, and subtracts p if the pass before it found S >= p. Subtraction adds the complement.

  reg  [W-1:0] u_q, complement_q;
  reg  [K-1:0] p_top_q;
  reg          no_borrow_q, subtract_q;
  wire [W-1:0] p_word, p_raised, shifted;
  wire [K-1:0] p_top, unused_low;
  wire         no_borrow, unused_carry_in;

  mb_delay #(.WIDTH(W), .DEPTH(STAGES)) u_p_delay (.clk_i(clk_i), .clear_i(1'b0), .d_i(p), .q_o(p_word));

  assign {p_top, p_raised}                     = {p_word, p_top_q};
  assign {shifted, unused_low}                 = {store_top ? {K{u_q[W-1]}} : u[K-1:0], u_q};
  assign {no_borrow, reduced, unused_carry_in} = {1'b0, u_q, 1'b1} + {1'b0, complement_q, no_borrow_q};

  always @(posedge clk_i) begin
    u_q          <= u;
    p_top_q      <= sum_step ? p_top : {K{1'b0}};
    complement_q <= ~(!sum_final ? p_raised : subtract_q ? p_word : {W{1'b0}});
    no_borrow_q  <= !store || no_borrow;
    if (store_top) subtract_q <= no_borrow;
  end

  mb_ram #(.WIDTH(W), .ADDR(ADDR), .BLOCK(BLOCK)) u_s (
    .clk_i(clk_i), .we_i(store), .waddr_i(store_addr), .wdata_i(store_final ? reduced : shifted),
    .re_i(1'b1), .raddr_i(ready_o ? unload_addr : j_next), .rdata_o(s)
  );

  wire unused_top;

  mb_digit_unloader #(.K(W), .DIGITS(WORDS), .WORDS(BUS_WORDS)) u_unloader (
    .clk_i(clk_i), .clear_i(rst_i || start), .start_i(done_o),
    .addr_o(unload_addr), .last_o(unused_top), .digit_i(s),
    .out_valid_o(out_valid_o), .out_ready_i(out_ready_i), .out_data_o(out_data_o)
  );
endmodule
