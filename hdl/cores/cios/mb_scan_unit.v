// All that SOS, CIOS and FIOS have in common: the ports, the operands, the word and pass counts, and mb_scan_mac, whose
// header defines the steps. The caller orders the steps and holds t.
//
// start_i comes only with ready_o. last_word_o is valid with the ends_o of a step, pass_ends_i counts a pass, and
// finish_i raises done_o at its edge. Each result_i says that result_word_i is a word of the result in the next clock;
// the last ceil(N/K) of them are fed back. From the clock after done_o, head_i must be the lowest unread of the
// ceil(N/K) + 1 result words, and unload_o asks for the next.
//
// Its states, each with the register that is high in it:
//   Idle  ready_o  until start_i; idle_q allows writes from its second clock
//   Run   none     the caller orders the steps, until finish_i
//   Done  done_o   one clock, the first of Idle
module mb_scan_unit #(
  parameter N       = 256,
  parameter K       = 32,
  parameter HARD    = 1,
  parameter TILE    = 16,
  parameter LUT_RAM = 0,
  parameter FINE    = 0
) (
  input  wire         clk_i,
  input  wire         rst_i,

  input  wire         in_valid_i,
  output wire         in_ready_o,
  input  wire [1:0]   in_sel_i,
  input  wire [31:0]  in_data_i,

  input  wire         start_i,
  output reg          ready_o,
  input  wire [1:0]   feedback_i,
  output reg          done_o,

  output wire         out_valid_o,
  input  wire         out_ready_i,
  output wire [31:0]  out_data_o,

  input  wire         new_y_i,
  input  wire         xy_i,
  input  wire         q_i,
  input  wire         qp_i,
  input  wire         close_i,
  output wire         xy_ends_o,
  output wire         q_ends_o,
  output wire         qp_ends_o,
  output wire         close_ends_o,

  output wire         last_word_o,
  input  wire         pass_ends_i,
  output wire         last_pass_o,
  input  wire         finish_i,

  input  wire [K-1:0] q_word_i,
  input  wire [K-1:0] t_i,
  output wire [K-1:0] sum_o,
  output wire [K-1:0] carry_o,

  input  wire         result_i,
  input  wire [K-1:0] result_word_i,
  input  wire [K-1:0] head_i,
  output wire         unload_o
);
  localparam WORDS       = (N + K - 1) / K;
  localparam INDEX       = WORDS > 1 ? $clog2(WORDS) : 1;
  localparam RESULT_ADDR = $clog2(WORDS + 1);

  generate
    if (N < 2 || K < 2) begin : gen_illegal
      illegal_parameter_N_or_K u_stop ();
    end
  endgenerate

  // The last word that is fed back arrives in the clock of done_o, so writes wait for one clock more than a start.
  reg       idle_q;
  reg [1:0] feedback_q;

  always @(posedge clk_i) begin
    ready_o <= rst_i || finish_i || (ready_o && !start_i);
    idle_q  <= rst_i || (ready_o && !start_i);
    done_o  <= !rst_i && finish_i;
    if (start_i) feedback_q <= feedback_i;
  end

  wire [INDEX-1:0] unused_j, unused_j_next, unused_i, unused_i_next;

  mb_counter #(.COUNT(WORDS)) u_j (
    .clk_i(clk_i), .clear_i(rst_i), .step_i(qp_ends_o || (FINE == 0 && xy_ends_o)),
    .value_o(unused_j), .next_o(unused_j_next), .last_o(last_word_o)
  );
  mb_counter #(.COUNT(WORDS)) u_i (
    .clk_i(clk_i), .clear_i(rst_i), .step_i(pass_ends_i),
    .value_o(unused_i), .next_o(unused_i_next), .last_o(last_pass_o)
  );

  wire         take_x, take_y, take_p;
  wire [K-1:0] x, y, p, p_inv;

  mb_scan_operands #(.N(N), .K(K), .LUT_RAM(LUT_RAM)) u_operands (
    .clk_i(clk_i), .rst_i(rst_i), .idle_i(idle_q),
    .in_valid_i(in_valid_i), .in_ready_o(in_ready_o), .in_sel_i(in_sel_i), .in_data_i(in_data_i),
    .take_x_i(take_x), .take_y_i(take_y), .take_p_i(take_p), .x_o(x), .y_o(y), .p_o(p), .p_inv_o(p_inv),
    .feed_i(result_i && last_pass_o ? feedback_q : 2'b00), .result_i(result_word_i)
  );

  mb_scan_mac #(.K(K), .HARD(HARD), .TILE(TILE), .FINE(FINE)) u_mac (
    .clk_i(clk_i), .rst_i(rst_i),
    .new_y_i(new_y_i), .xy_i(xy_i), .q_i(q_i), .qp_i(qp_i), .close_i(close_i),
    .xy_ends_o(xy_ends_o), .q_ends_o(q_ends_o), .qp_ends_o(qp_ends_o), .close_ends_o(close_ends_o),
    .take_x_o(take_x), .take_y_o(take_y), .take_p_o(take_p), .x_i(x), .y_i(y), .p_i(p), .p_inv_i(p_inv),
    .q_word_i(q_word_i), .t_i(t_i), .sum_o(sum_o), .carry_o(carry_o)
  );

  // The result is shifted past the unloader, so all that matters of its address is that it moves.

  /* verilator lint_off UNUSEDSIGNAL */
  wire [RESULT_ADDR-1:0] unload_addr;
  /* verilator lint_on UNUSEDSIGNAL */
  reg                    odd_q;

  wire moved = unload_addr[0] != odd_q;

  always @(posedge clk_i) odd_q <= unload_addr[0];

  generate
    if (LUT_RAM != 0) begin : gen_deciding_ahead
      mb_chunk_unloader #(.K(K), .DIGITS(WORDS + 1), .WORDS((N + 32) / 32)) u_unloader (
        .clk_i(clk_i), .clear_i(rst_i || start_i), .start_i(done_o), .addr_o(unload_addr), .digit_i(head_i),
        .out_valid_o(out_valid_o), .out_ready_i(out_ready_i), .out_data_o(out_data_o)
      );

      // Its address returns to 0 only after a product has begun.
      assign unload_o = moved && ready_o;
    end else begin : gen_direct
      /* verilator lint_off UNUSEDSIGNAL */
      wire unload_top;
      /* verilator lint_on UNUSEDSIGNAL */

      mb_digit_unloader #(.K(K), .DIGITS(WORDS + 1), .WORDS((N + 32) / 32)) u_unloader (
        .clk_i(clk_i), .clear_i(rst_i || start_i), .start_i(done_o),
        .addr_o(unload_addr), .last_o(unload_top), .digit_i(head_i),
        .out_valid_o(out_valid_o), .out_ready_i(out_ready_i), .out_data_o(out_data_o)
      );

      assign unload_o = moved;
    end
  endgenerate
endmodule
