// X, Y, p and p' of an operand-scanning core, in registers that are filled from the bus and read a word at a time.
//
// x_o, y_o and p_o show the next word from two clocks after their take, and wrap around after the last. result_i is
// shifted into the operands that feed_i named one clock earlier; a take in that same clock shares the shift.
module mb_scan_operands #(
  parameter N       = 256,
  parameter K       = 32,
  parameter LUT_RAM = 0
) (
  input  wire         clk_i,
  input  wire         rst_i,
  input  wire         idle_i,

  input  wire         in_valid_i,
  output wire         in_ready_o,
  input  wire [1:0]   in_sel_i,
  input  wire [31:0]  in_data_i,

  input  wire         take_x_i,
  input  wire         take_y_i,
  input  wire         take_p_i,
  output wire [K-1:0] x_o,
  output wire [K-1:0] y_o,
  output wire [K-1:0] p_o,
  output reg  [K-1:0] p_inv_o,

  input  wire [1:0]   feed_i,
  input  wire [K-1:0] result_i
);
  localparam WORDS = (N + K - 1) / K;
  localparam ADDR  = WORDS > 1 ? $clog2(WORDS) : 1;

  localparam [1:0] SEL_X = 2'd0, SEL_Y = 2'd1, SEL_P = 2'd2, SEL_CONSTANT = 2'd3;

  wire         load;
  wire [K-1:0] loaded;
  reg  [2:0]   shift_q;
  reg  [1:0]   feed_q;

  // A RAM's address counter lies behind each shift, which leaves no time to decide on it in the same clock.
  generate
    if (LUT_RAM != 0) begin : gen_deciding_ahead
      mb_chunk_loader #(.K(K), .DIGITS(WORDS), .WORDS((N + 31) / 32)) u_loader (
        .clk_i(clk_i), .rst_i(rst_i), .enable_i(idle_i), .single_i(in_sel_i == SEL_CONSTANT),
        .in_valid_i(in_valid_i), .in_ready_o(in_ready_o), .in_data_i(in_data_i), .we_o(load), .digit_o(loaded)
      );
    end else begin : gen_direct
      wire [ADDR-1:0] unused_addr;

      mb_digit_loader #(.K(K), .DIGITS(WORDS), .WORDS((N + 31) / 32)) u_loader (
        .clk_i(clk_i), .rst_i(rst_i), .enable_i(idle_i), .single_i(in_sel_i == SEL_CONSTANT),
        .in_valid_i(in_valid_i), .in_ready_o(in_ready_o), .in_data_i(in_data_i),
        .we_o(load), .addr_o(unused_addr), .digit_o(loaded)
      );
    end
  endgenerate

  always @(posedge clk_i) begin
    shift_q <= rst_i ? 3'b000 : {take_p_i, take_y_i, take_x_i} | {1'b0, feed_i};
    feed_q  <= feed_i;
    if (load && in_sel_i == SEL_CONSTANT) p_inv_o <= loaded;
  end

  wire [K-1:0] written = idle_i ? loaded : result_i;

  mb_scan_ring #(.K(K), .WORDS(WORDS), .LUT_RAM(LUT_RAM)) u_x (
    .clk_i(clk_i), .rst_i(rst_i), .shift_i(shift_q[0] || (load && in_sel_i == SEL_X)),
    .write_i(idle_i || feed_q[0]), .word_i(written), .head_o(x_o)
  );
  mb_scan_ring #(.K(K), .WORDS(WORDS), .LUT_RAM(LUT_RAM)) u_y (
    .clk_i(clk_i), .rst_i(rst_i), .shift_i(shift_q[1] || (load && in_sel_i == SEL_Y)),
    .write_i(idle_i || feed_q[1]), .word_i(written), .head_o(y_o)
  );
  mb_scan_ring #(.K(K), .WORDS(WORDS), .LUT_RAM(LUT_RAM)) u_p (
    .clk_i(clk_i), .rst_i(rst_i), .shift_i(shift_q[2] || (load && in_sel_i == SEL_P)),
    .write_i(idle_i), .word_i(loaded), .head_o(p_o)
  );
endmodule
