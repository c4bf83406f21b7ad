// LLMonPro, the low-latency Montgomery multiplier on redundant digits, on the common port list.
//
// With n = ceil(N/K) the result is congruent to X*Y/R mod p. For X, Y < p it is below 3p, with R = 2^(K*n); if
// CHAINABLE, for X, Y < 2p it is below 2p, with R = 2^(K*(n+1)). The constant is -1/p mod R. Results are fed back as
// redundant digits, and leave in binary. With ROWS = 0 a product takes one clock, and one can start at every edge.
// Otherwise it takes 2*max(s, 3) + s + 3 clocks, with s = ceil((n + CHAINABLE) / ROWS).
module mb_llmonpro #(
  parameter N         = 256,
  parameter K         = 16,
  parameter HARD      = 1,
  parameter ROWS      = 2,
  parameter CHAINABLE = 0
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
  localparam DIGITS       = (N + K - 1) / K;
  // The digits that are divided out, which are also all that an operand needs.
  localparam L            = DIGITS + CHAINABLE;
  localparam WORDS        = (N + CHAINABLE + 31) / 32;
  // A result that is fed back is below both 2p and R.
  localparam OPERAND_BITS = N < K * L ? N + 1 : N;
  localparam SUM_BITS     = (DIGITS + 1) * (K + 2);

  localparam [1:0] SEL_X = 2'd0, SEL_Y = 2'd1, SEL_P = 2'd2, SEL_CONSTANT = 2'd3;

  generate
    if (ROWS < 0 || ROWS > L || CHAINABLE < 0 || CHAINABLE > 1) begin : gen_illegal
      illegal_parameter_ROWS_or_CHAINABLE u_stop ();
    end
    if ($clog2(2 * DIGITS + 8) > K) begin : gen_overflow
      illegal_parameter_K_is_too_small_for_so_many_digits u_stop ();
    end
  endgenerate

  wire       start, idle, finish;
  wire [1:0] feed;

  mb_llmonpro_handshake #(.ONE_CLOCK(ROWS == 0)) u_handshake (
    .clk_i(clk_i), .rst_i(rst_i), .start_i(start_i), .ready_o(ready_o), .feedback_i(feedback_i), .done_o(done_o),
    .start_o(start), .idle_o(idle), .finish_i(finish), .feed_o(feed)
  );

  // Operands

  wire               write = in_valid_i && idle;
  wire [L*(K+1)-1:0] x, y, z;
  wire [N-1:0]       modulus;
  wire [L*K-1:0]     p_inv;

  assign in_ready_o = idle;

  mb_llmonpro_operand #(.K(K), .L(L), .BITS(OPERAND_BITS), .WORDS(WORDS)) u_x (
    .clk_i(clk_i), .shift_i(write && in_sel_i == SEL_X), .word_i(in_data_i), .set_i(feed[0]), .digits_i(z), .digits_o(x)
  );
  mb_llmonpro_operand #(.K(K), .L(L), .BITS(OPERAND_BITS), .WORDS(WORDS)) u_y (
    .clk_i(clk_i), .shift_i(write && in_sel_i == SEL_Y), .word_i(in_data_i), .set_i(feed[1]), .digits_i(z), .digits_o(y)
  );
  mb_word_loader #(.BITS(N), .WORDS(WORDS)) u_p (
    .clk_i(clk_i), .shift_i(write && in_sel_i == SEL_P), .word_i(in_data_i),
    .set_i(1'b0), .value_i({N{1'b0}}), .value_o(modulus)
  );
  mb_word_loader #(.BITS(L * K)) u_p_inv (
    .clk_i(clk_i), .shift_i(write && in_sel_i == SEL_CONSTANT), .word_i(in_data_i),
    .set_i(1'b0), .value_i({L*K{1'b0}}), .value_o(p_inv)
  );

  // The product, as sums and a carry: first in the clock of finish, and then held for the reader.

  wire [DIGITS*K-1:0] p = {{DIGITS*K-N{1'b0}}, modulus};
  wire [SUM_BITS-1:0] sums, held_sums;
  wire [1:0]          carry, held_carry;

  generate
    if (ROWS == 0) begin : gen_unfolded
      reg [SUM_BITS+1:0] result_q;

      mb_llmonpro_unfolded #(.K(K), .DIGITS(DIGITS), .L(L), .HARD(HARD)) u_datapath (
        .x_i(x), .y_i(y), .p_i(p), .p_inv_i(p_inv), .sums_o(sums), .carry_o(carry)
      );

      always @(posedge clk_i) if (finish) result_q <= {sums, carry};

      assign finish                  = !idle;
      assign {held_sums, held_carry} = result_q;
    end else begin : gen_folded
      mb_llmonpro_folded #(.K(K), .DIGITS(DIGITS), .L(L), .ROWS(ROWS), .HARD(HARD)) u_datapath (
        .clk_i(clk_i), .rst_i(rst_i), .idle_i(idle), .start_i(start), .finish_o(finish),
        .x_i(x), .y_i(y), .p_i(p), .p_inv_i(p_inv), .sums_o(sums), .carry_o(carry)
      );

      assign {held_sums, held_carry} = {sums, carry};
    end
  endgenerate

  mb_llmonpro_normalise #(.K(K), .COUNT(L), .WIDTH(K + 2)) u_z (
    .columns_i(sums[L*(K+2)-1:0]), .carry_i(carry), .digits_o(z)
  );

  mb_llmonpro_unloader #(.K(K), .COUNT(DIGITS + 1), .BITS(N + 2 - CHAINABLE)) u_unloader (
    .clk_i(clk_i), .clear_i(rst_i || start), .start_i(finish), .sums_i(held_sums), .carry_i(held_carry),
    .out_valid_o(out_valid_o), .out_ready_i(out_ready_i), .out_data_o(out_data_o)
  );
endmodule
