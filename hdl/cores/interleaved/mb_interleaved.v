// The interleaved pipeline, a systolic Montgomery multiplier whose products overlap, on the common port list.
//
// With h = ceil(N/K) + 1 digits and g = 2 * ceil((N+2)/(2W)) words, the result is (X*Y + Q*p) / 2^(K*h), below 2p, for
// X, Y < 2p. The constant is -1/p mod 2^K. A product takes 2g + 4h - 3 clocks, and one can start every 4h + 1.
// X and Y can be written while products run; p and the constant wait for them to end. There is room for two results.
//
// The states of one product, each with the register that is high in it. running_q and owed_q count up to two
// products. The next may start once Issue is over, unless two are owed or this one feeds back:
//   Copy   copying_q  from its start until the array has taken Y
//   Issue  issuing_q  while its digits of X go to element 0
//   Run    running_q  from its start until it ends
//   Wait   waiting_q  from its done_o until the result before it has been sent, and at least one clock
//   Owed   owed_q     from its start until its result has been read
module mb_interleaved #(
  parameter N         = 256,
  parameter K         = 16,
  parameter W         = 24,
  parameter HARD      = 1,
  parameter PIPELINED = 1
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
  localparam ELEMENTS = (N + 2 * W + 1) / (2 * W);
  localparam INDEX    = $clog2(DIGITS);

  localparam [1:0] SEL_X = 2'd0, SEL_Y = 2'd1, SEL_P = 2'd2, SEL_CONSTANT = 2'd3;

  generate
    if (K < 2 || W < K || PIPELINED < 0 || PIPELINED > 1) begin : gen_illegal
      illegal_parameter_K_W_or_PIPELINED u_stop ();
    end
  endgenerate

  // Digits go to element 0, one every four clocks.

  wire             start = start_i && ready_o;
  wire [INDEX-1:0] unused_index, unused_next;
  wire             last_digit, next_digit, y_loaded, ending;
  reg              step_q, first_q, more_q, issuing_q;

  mb_counter #(.COUNT(DIGITS)) u_digit (
    .clk_i(clk_i), .clear_i(rst_i), .step_i(step_q), .value_o(unused_index), .next_o(unused_next), .last_o(last_digit)
  );

  always @(posedge clk_i) begin
    step_q  <= !rst_i && (start || (next_digit && more_q));
    first_q <= start;
    if (step_q) more_q <= !last_digit;
  end

  // Products under way. The counts are in unary: bit 0 is "one or more", and bit 1 is "two".

  reg  [1:0] running_q, owed_q, feedback_q, feed_q;
  reg        copying_q, waiting_q, was_sending_q, ready_q;
  wire       sent = was_sending_q && !out_valid_o;

  function [1:0] counted(input [1:0] count, input up, input down);
    counted = up == down ? count : up ? {count[0], 1'b1} : {1'b0, count[1]};
  endfunction

  // Nothing starts behind a product that feeds back, so it is the one that ends alone.
  wire       ends_alone = ending && !running_q[1];
  wire [1:0] feed       = (ends_alone ? feedback_q : 2'b00) | feed_q;
  wire [1:0] feedback_d = start ? feedback_i : ends_alone ? 2'b00 : feedback_q;
  wire [1:0] owed_d     = counted(owed_q, start, sent);
  wire       issuing_d  = start || (issuing_q && !(next_digit && !more_q));
  // A start in the clock of done_o needs the lowest words fed back already, and a single element has not made them.
  wire       fed        = ELEMENTS > 1 ? feedback_d == 2'b00 : feedback_q == 2'b00;

  always @(posedge clk_i) begin
    if (rst_i) begin
      {running_q, owed_q, feedback_q, feed_q} <= 8'd0;
      {issuing_q, copying_q, was_sending_q}   <= 3'd0;
      ready_q                                 <= 1'b1;
    end else begin
      running_q     <= counted(running_q, start, ending);
      owed_q        <= owed_d;
      feedback_q    <= feedback_d;
      feed_q        <= ends_alone ? feedback_q : 2'b00;
      issuing_q     <= issuing_d;
      copying_q     <= (start || copying_q) && !y_loaded;
      was_sending_q <= out_valid_o;
      ready_q       <= !issuing_d && !owed_d[1] && fed;
    end
  end

  assign ready_o = ready_q;

  // Operands as the host wrote them. A product works on copies of X and Y.

  wire [3:0] open;
  assign open[SEL_X]        = !feedback_q[0] && !feed_q[0];
  assign open[SEL_Y]        = !feedback_q[1] && !feed_q[1] && !copying_q;
  assign open[SEL_P]        = !running_q[0];
  assign open[SEL_CONSTANT] = !running_q[0];
  assign in_ready_o         = open[in_sel_i];

  wire [3:0]      write = in_valid_i ? open & (4'd1 << in_sel_i) : 4'd0;
  wire [BITS-1:0] x, y, fresh, result;
  wire [N-1:0]    p;
  wire [K-1:0]    p_inv;

  mb_word_loader #(.BITS(BITS)) u_x (
    .clk_i(clk_i), .shift_i(write[SEL_X]), .word_i(in_data_i), .set_i(feed[0]), .value_i(fresh), .value_o(x)
  );
  mb_word_loader #(.BITS(BITS)) u_y (
    .clk_i(clk_i), .shift_i(write[SEL_Y]), .word_i(in_data_i), .set_i(feed[1]), .value_i(fresh), .value_o(y)
  );
  mb_word_loader #(.BITS(N), .WORDS(WORDS)) u_p (
    .clk_i(clk_i), .shift_i(write[SEL_P]), .word_i(in_data_i), .set_i(1'b0), .value_i({N{1'b0}}), .value_o(p)
  );
  mb_word_loader #(.BITS(K)) u_p_inv (
    .clk_i(clk_i), .shift_i(write[SEL_CONSTANT]), .word_i(in_data_i), .set_i(1'b0), .value_i({K{1'b0}}),
    .value_o(p_inv)
  );

  // Digit 0 is copied at the start and the others a clock later, when a result that is fed back is whole.

  wire [K*DIGITS-1:0]     x_padded = {{K*DIGITS-BITS{1'b0}}, x};
  reg  [K-1:0]            digit_q;
  reg  [K*(DIGITS-1)-1:0] digits_q;

  always @(posedge clk_i) begin
    if (ready_q)         digit_q <= x_padded[K-1:0];
    else if (next_digit) digit_q <= digits_q[K-1:0];
    if (first_q)         digits_q <= x_padded[K*DIGITS-1:K];
    else if (next_digit) digits_q <= digits_q >> K;
  end

  mb_interleaved_array #(
    .BITS(BITS), .K(K), .W(W), .ELEMENTS(ELEMENTS), .HARD(HARD), .PIPELINED(PIPELINED)
  ) u_array (
    .clk_i(clk_i), .rst_i(rst_i), .load_i(start), .y_i(y), .p_i({1'b0, p}), .p_inv_i(p_inv), .loaded_o(y_loaded),
    .step_i(step_q), .first_i(first_q), .last_i(last_digit), .x_i(digit_q), .next_o(next_digit),
    .ending_o(ending), .done_o(done_o), .fresh_o(fresh), .result_o(result)
  );

  // A result waits in the array's register until the one before it has been sent.

  reg  [BITS-1:0] sending_q;
  wire            send = waiting_q && !out_valid_o;

  always @(posedge clk_i) begin
    waiting_q <= !rst_i && (done_o || (waiting_q && !send));
    if (!out_valid_o) sending_q <= result;
  end

  mb_word_unloader #(.BITS(BITS)) u_unloader (
    .clk_i(clk_i), .clear_i(rst_i), .start_i(send), .value_i(sending_q),
    .out_valid_o(out_valid_o), .out_ready_i(out_ready_i), .out_data_o(out_data_o)
  );
endmodule
