// RedMonPro, Montgomery's three full-width products in binary with a final subtraction, on the common port list.
//
// For X, Y < p the result is X*Y/R mod p, below p, with R = 2^(K*n) and n = ceil(N/K). The constant is -1/p mod R.
// With ROWS = 0 a product takes one clock, and one can start at every edge. Otherwise it takes 2*max(s, 3) + s + 3
// clocks, with s = ceil(n/ROWS).
module mb_redmonpro #(
  parameter N    = 256,
  parameter K    = 16,
  parameter HARD = 1,
  parameter ROWS = 4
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
  localparam BITS   = DIGITS * K;
  localparam PAD    = BITS - N;

  localparam [1:0] SEL_X = 2'd0, SEL_Y = 2'd1, SEL_P = 2'd2, SEL_CONSTANT = 2'd3;

  generate
    if (K < 2 || ROWS < 0 || ROWS > DIGITS) begin : gen_illegal
      illegal_parameter_K_or_ROWS u_stop ();
    end
  endgenerate

  wire       start, idle, finish;
  wire [1:0] feed;

  mb_llmonpro_handshake #(.ONE_CLOCK(ROWS == 0)) u_handshake (
    .clk_i(clk_i), .rst_i(rst_i), .start_i(start_i), .ready_o(ready_o), .feedback_i(feedback_i), .done_o(done_o),
    .start_o(start), .idle_o(idle), .finish_i(finish), .feed_o(feed)
  );

  // Operands

  wire            write = in_valid_i && idle;
  wire [N-1:0]    x, y, p, z;
  wire [BITS-1:0] p_inv;

  assign in_ready_o = idle;

  mb_word_loader #(.BITS(N)) u_x (
    .clk_i(clk_i), .shift_i(write && in_sel_i == SEL_X), .word_i(in_data_i), .set_i(feed[0]), .value_i(z), .value_o(x)
  );
  mb_word_loader #(.BITS(N)) u_y (
    .clk_i(clk_i), .shift_i(write && in_sel_i == SEL_Y), .word_i(in_data_i), .set_i(feed[1]), .value_i(z), .value_o(y)
  );
  mb_word_loader #(.BITS(N)) u_p (
    .clk_i(clk_i), .shift_i(write && in_sel_i == SEL_P), .word_i(in_data_i),
    .set_i(1'b0), .value_i({N{1'b0}}), .value_o(p)
  );
  mb_word_loader #(.BITS(BITS)) u_p_inv (
    .clk_i(clk_i), .shift_i(write && in_sel_i == SEL_CONSTANT), .word_i(in_data_i),
    .set_i(1'b0), .value_i({BITS{1'b0}}), .value_o(p_inv)
  );

  // The sum is below 2p, so its bits above N are zero, and bit N of the difference is its sign.

  /* verilator lint_off UNUSEDSIGNAL */
  wire [BITS:0] sum;
  /* verilator lint_on UNUSEDSIGNAL */
  wire [N:0]    difference = sum[N:0] - {1'b0, p};
  wire [N-1:0]  held;

  assign z = difference[N] ? sum[N-1:0] : difference[N-1:0];

  wire [BITS-1:0] x_padded = {{PAD{1'b0}}, x}, y_padded = {{PAD{1'b0}}, y}, p_padded = {{PAD{1'b0}}, p};

  generate
    if (ROWS == 0) begin : gen_unfolded
      reg [N-1:0] result_q;

      mb_redmonpro_unfolded #(.K(K), .DIGITS(DIGITS), .HARD(HARD)) u_datapath (
        .x_i(x_padded), .y_i(y_padded), .p_i(p_padded), .p_inv_i(p_inv), .sum_o(sum)
      );

      always @(posedge clk_i) if (finish) result_q <= z;

      assign finish = !idle;
      assign held   = result_q;
    end else begin : gen_folded
      mb_redmonpro_folded #(.K(K), .DIGITS(DIGITS), .ROWS(ROWS), .HARD(HARD)) u_datapath (
        .clk_i(clk_i), .rst_i(rst_i), .idle_i(idle), .start_i(start), .finish_o(finish),
        .x_i(x_padded), .y_i(y_padded), .p_i(p_padded), .p_inv_i(p_inv), .sum_o(sum), .result_i({{PAD+1{1'b0}}, z})
      );

      assign held = sum[N-1:0];
    end
  endgenerate

  mb_word_unloader #(.BITS(N)) u_unloader (
    .clk_i(clk_i), .clear_i(rst_i || start), .start_i(finish), .value_i(held),
    .out_valid_o(out_valid_o), .out_ready_i(out_ready_i), .out_data_o(out_data_o)
  );
endmodule
