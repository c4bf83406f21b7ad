// MWR2MM, the word-serial radix-2 Montgomery multiplier, on the common port list.
//
// X, Y, p and the accumulator S are in RAM, and one W-bit word step is made per clock. For X, Y < p the result is
// (X*Y + Q*p) / 2^N, below 2p. There is no constant. A product takes N * (ceil(N/W) + 1) + 2 clocks.
// The RAMs are block RAM if BLOCK, and else LUT RAM.
module mb_mwr2mm #(
  parameter N     = 256,
  parameter W     = 32,
  parameter BLOCK = 1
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
  localparam WORDS = (N + W - 1) / W;
  localparam ADDR  = $clog2(WORDS + 1);

  localparam [1:0] SEL_X = 2'd0, SEL_Y = 2'd1, SEL_P = 2'd2;

  generate
    if (N < 4 || W < 2) begin : gen_illegal
      illegal_parameter_N_or_W u_stop ();
    end
  endgenerate

  // Sequencing

  wire            start = start_i && ready_o;
  wire [ADDR-1:0] x_addr, j_next, result_addr;
  wire            x_next, x_load, fetch, first_word, first_pass, s_we, feed;

  mb_mwr2mm_control #(.N(N), .W(W), .WORDS(WORDS), .ADDR(ADDR)) u_control (
    .clk_i(clk_i), .rst_i(rst_i), .start_i(start), .ready_o(ready_o), .done_o(done_o),
    .x_addr_o(x_addr), .x_next_o(x_next), .x_load_o(x_load), .j_next_o(j_next),
    .fetch_o(fetch), .first_word_o(first_word), .first_pass_o(first_pass),
    .write_o(s_we), .write_addr_o(result_addr), .write_result_o(feed)
  );

  // Operands, each with an extra top word of zero. The last pass writes the result over words that it has used.

  wire            load_we;
  wire [ADDR-1:0] load_addr;
  wire [W-1:0]    load_word, x, y, p, s, s_next;
  reg  [W-1:0]    x_bits_q;
  reg  [1:0]      feedback_q;

  mb_digit_loader #(.K(W), .DIGITS(WORDS + 1), .WORDS((N + 31) / 32)) u_loader (
    .clk_i(clk_i), .rst_i(rst_i), .enable_i(ready_o), .single_i(1'b0),
    .in_valid_i(in_valid_i), .in_ready_o(in_ready_o), .in_data_i(in_data_i),
    .we_o(load_we), .addr_o(load_addr), .digit_o(load_word)
  );

  always @(posedge clk_i) begin
    if (ready_o) feedback_q <= feedback_i;
    if (x_next)  x_bits_q   <= x_load ? x : x_bits_q >> 1;
  end

  wire [ADDR-1:0] write_addr = ready_o ? load_addr : result_addr;
  wire [W-1:0]    write_data = ready_o ? load_word : s_next;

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

  // Accumulator. Its top word is written in the clock of done_o, before the unloader can reach it.

  wire [ADDR-1:0] unload_addr;
  wire [W-1:0]    s_stored;
  wire            unused_unload_last;

  mb_ram #(.WIDTH(W), .ADDR(ADDR), .BLOCK(BLOCK)) u_s (
    .clk_i(clk_i), .we_i(s_we), .waddr_i(result_addr), .wdata_i(s_next),
    .re_i(1'b1), .raddr_i(ready_o ? unload_addr : j_next), .rdata_o(s_stored)
  );

  generate
    if (WORDS < 3) begin : gen_forward
      // So short a pass needs each word again before the RAM could return it.
      mb_delay #(.WIDTH(W), .DEPTH(WORDS - 1)) u_forward (.clk_i(clk_i), .clear_i(1'b0), .d_i(s_next), .q_o(s));
    end else begin : gen_stored
      assign s = s_stored;
    end
  endgenerate

  mb_mwr2mm_element #(.W(W)) u_element (
    .clk_i(clk_i), .valid_i(fetch), .first_word_i(first_word), .empty_i(first_pass),
    .x_i(x_bits_q[0]), .y_i(y), .p_i(p), .s_i(s), .s_o(s_next)
  );

  mb_digit_unloader #(.K(W), .DIGITS(WORDS + 1), .WORDS((N + 32) / 32)) u_unloader (
    .clk_i(clk_i), .clear_i(rst_i || start), .start_i(done_o),
    .addr_o(unload_addr), .last_o(unused_unload_last), .digit_i(s_stored),
    .out_valid_o(out_valid_o), .out_ready_i(out_ready_i), .out_data_o(out_data_o)
  );
endmodule
