// The classic high-radix pipeline, a ring of elements that each take a digit of X, on the common port list.
//
// With h = ceil(N/K) + 1 the result is (X*Y + Q*p) / 2^(K*h), below 2p, for X, Y < 2p. The constant is -1/p mod 2^K.
// An element runs SKEW = 2 + PIPELINED clocks behind the one before it, and a product takes
// SKEW * h + ceil((N+1)/W) + 1 clocks. The next can start when Y and p have finished their round of the ring.
//
// Its states, each with the register that is high in it:
//   Idle  idle_q      until start_i, and again once Y and p are home in their rings
//   Run   running_q   from the start to the last word of the result
//   Emit  emitting_q  the end of Run, in which the result's words leave
//   Done  done_q      one clock
module mb_chrp #(
  parameter N         = 256,
  parameter K         = 16,
  parameter W         = 24,
  parameter HARD      = 1,
  parameter PIPELINED = 0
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
  localparam BITS     = N + 1;
  localparam WORDS    = (BITS + 31) / 32;
  localparam DIGITS   = (N + K - 1) / K + 1;
  localparam SKEW     = 2 + PIPELINED;
  // The accumulator stays below Y + p, so the ring holds N + 2 bits.
  localparam ELEMENTS = (N + 1 + SKEW * W) / (SKEW * W);
  localparam PERIOD   = SKEW * ELEMENTS;
  // Clocks count from 0, the one after the start. The result's words leave in the clocks from EMIT to CYCLES - 1.
  localparam EMITTED  = (BITS + W - 1) / W;
  localparam EMIT     = SKEW * DIGITS + 1;
  localparam CYCLES   = EMIT + EMITTED;
  localparam ROUNDS   = (CYCLES + PERIOD - 1) / PERIOD;
  localparam ROUND    = $clog2(ROUNDS);

  localparam [1:0] SEL_X = 2'd0, SEL_Y = 2'd1, SEL_P = 2'd2, SEL_CONSTANT = 2'd3;

  generate
    if (K < 2 || W < K || PIPELINED < 0 || PIPELINED > 1) begin : gen_illegal
      illegal_parameter_K_W_or_PIPELINED u_stop ();
    end
  endgenerate

  // The place in a ring at which word 0 is in the given clock.
  function integer place(input integer clock);
    place = (PERIOD - clock % PERIOD) % PERIOD;
  endfunction

  // Sequencing. In clock c, bit c mod PERIOD of tick_q is set. The round runs a clock ahead, to choose the digits.

  localparam integer EMIT_ROUND = EMIT / PERIOD;
  localparam integer END_ROUND  = CYCLES / PERIOD % ROUNDS;

  reg  [PERIOD-1:0] tick_q;
  reg  [1:0]        feedback_q;
  reg               idle_q, running_q, emitting_q, done_q;
  wire [ROUND-1:0]  round, unused_next;
  wire              unused_last;

  wire start  = start_i && idle_q;
  wire emits  = tick_q[(EMIT-1) % PERIOD] && round == EMIT_ROUND[ROUND-1:0];
  wire ending = tick_q[(CYCLES-1) % PERIOD] && round == END_ROUND[ROUND-1:0];
  wire home   = tick_q[PERIOD-1] && round == {ROUND{1'b0}};

  mb_counter #(.COUNT(ROUNDS)) u_round (
    .clk_i(clk_i), .clear_i(rst_i), .step_i(tick_q[PERIOD-2]),
    .value_o(round), .next_o(unused_next), .last_o(unused_last)
  );

  always @(posedge clk_i) begin
    tick_q     <= rst_i ? {PERIOD{1'b0}} : {tick_q[PERIOD-2:0], start || (tick_q[PERIOD-1] && !home)};
    idle_q     <= rst_i || home || (idle_q && !start_i);
    running_q  <= !rst_i && !ending && (start || running_q);
    emitting_q <= !rst_i && !ending && (emits || emitting_q);
    done_q     <= !rst_i && ending;
    if (start) feedback_q <= feedback_i;
  end

  assign ready_o    = idle_q;
  assign done_o     = done_q;
  assign in_ready_o = in_sel_i == SEL_X ? !running_q : idle_q;

  // Operands. A result that is fed back replaces each word of Y behind the last digit, and X once it has been read.

  wire [BITS-1:0]     x;
  wire [W*PERIOD-1:0] y, p;
  wire [K-1:0]        p_inv;
  wire [W-1:0]        result_word;
  reg  [W*EMITTED-1:0] result_q;

  // The lowest word falls out of the shift, and an element looks at one place of each ring.
  /* verilator lint_off UNUSEDSIGNAL */
  wire [W*EMITTED+W-1:0] shifted  = {result_word, result_q};
  wire [2*W*PERIOD-1:0]  unused_places = {y, p};
  /* verilator lint_on UNUSEDSIGNAL */

  always @(posedge clk_i) if (emitting_q) result_q <= shifted[W +: W*EMITTED];

  mb_word_loader #(.BITS(BITS)) u_x (
    .clk_i(clk_i), .shift_i(in_valid_i && !running_q && in_sel_i == SEL_X), .word_i(in_data_i),
    .set_i(emitting_q && feedback_q[0]), .value_i(shifted[W +: BITS]), .value_o(x)
  );
  mb_chrp_ring #(.W(W), .COUNT(PERIOD), .WORDS(WORDS), .ENTRY(place(EMIT + 1))) u_y (
    .clk_i(clk_i), .shift_i(in_valid_i && in_sel_i == SEL_Y && idle_q), .word_i(in_data_i),
    .turn_i(!idle_q), .replace_i(emitting_q && feedback_q[1]), .new_i(result_word), .words_o(y)
  );
  mb_chrp_ring #(.W(W), .COUNT(PERIOD), .WORDS(WORDS)) u_p (
    .clk_i(clk_i), .shift_i(in_valid_i && in_sel_i == SEL_P && idle_q), .word_i(in_data_i),
    .turn_i(!idle_q), .replace_i(1'b0), .new_i({W{1'b0}}), .words_o(p)
  );
  mb_word_loader #(.BITS(K)) u_p_inv (
    .clk_i(clk_i), .shift_i(in_valid_i && in_sel_i == SEL_CONSTANT && idle_q), .word_i(in_data_i),
    .set_i(1'b0), .value_i({K{1'b0}}), .value_o(p_inv)
  );

  // Element i takes digits i, i + ELEMENTS and so on. Those that follow the last digit work on, and are ignored.

  localparam CHOICES = 1 << ROUND;

  wire [K*ELEMENTS*CHOICES-1:0] x_padded = {{K*ELEMENTS*CHOICES-BITS{1'b0}}, x};
  wire [W*ELEMENTS-1:0]         s;

  genvar i, r;
  generate
    for (i = 0; i < ELEMENTS; i = i + 1) begin : gen_element
      localparam BEGINS  = SKEW * i;
      localparam Y_PLACE = place(BEGINS);
      localparam P_PLACE = place(BEGINS + 1 + PIPELINED);

      wire [K-1:0] digits [0:CHOICES-1];
      for (r = 0; r < CHOICES; r = r + 1) begin : gen_digit
        assign digits[r] = x_padded[K*(ELEMENTS*r+i) +: K];
      end

      mb_chrp_element #(.K(K), .W(W), .HARD(HARD), .PIPELINED(PIPELINED)) u_element (
        .clk_i(clk_i), .clear_i(idle_q),
        .load_i(tick_q[(BEGINS+PERIOD-1) % PERIOD] || (i == 0 && idle_q)), .x_i(digits[round]),
        .y_i(y[W*Y_PLACE +: W]), .p_i(p[W*P_PLACE +: W]), .p_inv_i(p_inv),
        .first_i(tick_q[BEGINS+1]), .s_i(s[W*((i+ELEMENTS-1) % ELEMENTS) +: W]), .s_o(s[W*i +: W])
      );
    end
  endgenerate

  assign result_word = s[W*((DIGITS-1) % ELEMENTS) +: W];

  mb_word_unloader #(.BITS(BITS)) u_unloader (
    .clk_i(clk_i), .clear_i(rst_i || start), .start_i(ending), .value_i(result_q[BITS-1:0]),
    .out_valid_o(out_valid_o), .out_ready_i(out_ready_i), .out_data_o(out_data_o)
  );
endmodule
