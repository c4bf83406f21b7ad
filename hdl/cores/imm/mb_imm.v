// IMM, the digit-serial Montgomery multiplier without a final subtraction, on the common port list.
//
// Each round takes one digit of Y and all of X and p. With n = ceil(N/K) and X, Y < 2p the result is
// (X*Y + Q*p) / 2^(K*(n+1)), below 2p. The constant is -1/p mod 2^K. A product takes (n + 2) * (STAGES + 1) clocks.
//
// Its states, each with the register that is high in it:
//   Idle  ready_o  until start_i; idle_q allows writes from its second clock
//   Wait  none     with STAGES, the clock in which a round's products are in the multipliers
//   Step  step_q   the clock that ends a round; then the next round, or Done
//   Done  done_o   one clock, the first of Idle
module mb_imm #(
  parameter N      = 256,
  parameter K      = 16,
  parameter HARD   = 1,
  parameter STAGES = 0,
  parameter TILE   = 17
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
  localparam ROUNDS = (N + K - 1) / K + 2;
  localparam INDEX  = $clog2(ROUNDS);
  localparam WORDS  = (N + 32) / 32;
  // A stays below 3p, so A + X*Y[i] is below 2p * 2^K + p.
  localparam SUM    = N + K + 2;

  localparam [1:0] SEL_X = 2'd0, SEL_Y = 2'd1, SEL_P = 2'd2, SEL_CONSTANT = 2'd3;

  generate
    if (N < 2 || K < 2 || STAGES < 0 || STAGES > 1) begin : gen_illegal
      illegal_parameter_N_K_or_STAGES u_stop ();
    end
  endgenerate

  // Sequencing. The result is fed back in the clock of done_o, so writes wait for one clock more than a start.

  wire [INDEX-1:0] unused_round, unused_round_next;
  wire             last_round;
  reg              idle_q, step_q;
  reg  [1:0]       feedback_q, feed_q;

  wire start  = start_i && ready_o;
  wire finish = step_q && last_round;

  mb_counter #(.COUNT(ROUNDS)) u_round (
    .clk_i(clk_i), .clear_i(rst_i), .step_i(step_q),
    .value_o(unused_round), .next_o(unused_round_next), .last_o(last_round)
  );

  always @(posedge clk_i) begin
    if (rst_i) begin
      ready_o <= 1'b1;
      idle_q  <= 1'b1;
      done_o  <= 1'b0;
      step_q  <= 1'b0;
      feed_q  <= 2'b00;
    end else begin
      ready_o <= finish || (ready_o && !start_i);
      idle_q  <= ready_o && !start_i;
      done_o  <= finish;
      step_q  <= STAGES != 0 ? !ready_o && !step_q : start || (step_q && !last_round);
      feed_q  <= finish ? feedback_q : 2'b00;
    end
    if (start) feedback_q <= feedback_i;
  end

  // Operands. X and p are taken a word at a time, and Y and the constant a digit at a time. Y goes once round in a
  // product; its top digit is always zero.

  wire [INDEX-1:0]    unused_addr;
  wire                digit_ready, digit_we;
  wire [K-1:0]        digit;
  wire [N:0]          x;
  wire [N-1:0]        p;
  reg  [K*ROUNDS-1:0] y_q;
  reg  [K-1:0]        p_inv_q;
  reg  [SUM-1:0]      s_q;

  wire       by_digits = in_sel_i == SEL_Y || in_sel_i == SEL_CONSTANT;
  wire       word_we   = idle_q && in_valid_i;
  wire [N:0] result    = s_q[N:0];

  assign in_ready_o = by_digits ? digit_ready : idle_q;

  mb_word_loader #(.BITS(N + 1)) u_x (
    .clk_i(clk_i), .shift_i(word_we && in_sel_i == SEL_X), .word_i(in_data_i),
    .set_i(feed_q[0]), .value_i(result), .value_o(x)
  );
  mb_word_loader #(.BITS(N), .WORDS(WORDS)) u_p (
    .clk_i(clk_i), .shift_i(word_we && in_sel_i == SEL_P), .word_i(in_data_i),
    .set_i(1'b0), .value_i({N{1'b0}}), .value_o(p)
  );
  mb_digit_loader #(.K(K), .DIGITS(ROUNDS), .WORDS(WORDS)) u_loader (
    .clk_i(clk_i), .rst_i(rst_i), .enable_i(idle_q && by_digits), .single_i(in_sel_i == SEL_CONSTANT),
    .in_valid_i(in_valid_i), .in_ready_o(digit_ready), .in_data_i(in_data_i),
    .we_o(digit_we), .addr_o(unused_addr), .digit_o(digit)
  );

  always @(posedge clk_i) begin
    if (feed_q[1])                                      y_q <= {{K*ROUNDS-N-1{1'b0}}, result};
    else if (step_q || (digit_we && in_sel_i == SEL_Y)) y_q <= {idle_q ? digit : y_q[K-1:0], y_q[K*ROUNDS-1:K]};
    if (digit_we && in_sel_i == SEL_CONSTANT) p_inv_q <= digit;
  end

  // The loop is cut after S = A + X*Y[i] and after q, so that both long products start from registers. A round ends one
  // iteration and begins the next: the first has only X*Y[0] to add, and the last only q*p.

  wire [N+K:0]   xy;
  wire [N+K-1:0] qp;
  wire [K-1:0]   q_d, unused_zero;
  wire [N+1:0]   a;
  reg  [K-1:0]   q_q;

  mb_imm_mul #(.A(N + 1), .K(K), .HARD(HARD), .DEPTH(STAGES), .BLOCK(TILE)) u_xy (
    .clk_i(clk_i), .a_i(x), .digit_i(y_q[K-1:0]), .p_o(xy)
  );
  mb_imm_mul #(.A(N), .K(K), .HARD(HARD), .DEPTH(STAGES), .BLOCK(TILE)) u_qp (
    .clk_i(clk_i), .a_i(p), .digit_i(q_q), .p_o(qp)
  );

  assign {a, unused_zero} = s_q + {2'b00, qp};

  wire [SUM-1:0] s_d = {{K{1'b0}}, a} + {1'b0, xy};

  mb_mul #(.A(K), .B(K), .P(K), .HARD(HARD)) u_q (.a_i(s_d[K-1:0]), .b_i(p_inv_q), .p_o(q_d));

  always @(posedge clk_i) begin
    if (start)       {s_q, q_q} <= {SUM+K{1'b0}};
    else if (step_q) {s_q, q_q} <= {s_d, q_d};
  end

  mb_word_unloader #(.BITS(N + 1)) u_unloader (
    .clk_i(clk_i), .clear_i(rst_i || start), .start_i(done_o), .value_i(result),
    .out_valid_o(out_valid_o), .out_ready_i(out_ready_i), .out_data_o(out_data_o)
  );
endmodule
