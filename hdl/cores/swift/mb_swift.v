// swift, a systolic Montgomery multiplier that keeps 2 * ELEMENTS multipliers busy, on the common port list.
//
// With s = max(2, ceil((N + 2) / K)) digits and R = 2^(K*s), the result is (X*Y + Q*p) / R, below 2p for X, Y < 2p.
// The constant is -1/p mod 2^K. A product takes (ceil((s + 1) / ELEMENTS) - 1) * PERIOD + RING + s clocks.
module mb_swift #(
  parameter N        = 256,
  parameter K        = 18,
  parameter ELEMENTS = 2,
  parameter HARD     = 1,
  parameter DSP48    = 0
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
  function integer larger(input integer a, input integer b);
    larger = a > b ? a : b;
  endfunction

  localparam DIGITS = larger(2, (N + K + 1) / K);
  localparam WORDS  = (N + 32) / 32;
  localparam LEVELS = ($clog2(DIGITS / 16 + 1) + 1) / 2;
  localparam READ   = 2 + LEVELS;
  // The clocks that a digit of T takes through the elements and back through its store.
  localparam RING   = 7 * ELEMENTS + READ;
  localparam PERIOD = larger(DIGITS + 1, RING);
  localparam ROWS   = (DIGITS + ELEMENTS) / ELEMENTS * ELEMENTS;
  localparam ADDR   = $clog2(larger(larger(16, (32 * WORDS + K - 1) / K), larger(PERIOD, ROWS)));

  generate
    if (K < 8 || K > 32 || ELEMENTS < 1 || 7 * (ELEMENTS - 1) > DIGITS) begin : gen_illegal
      illegal_parameter_K_or_ELEMENTS u_stop ();
    end
  endgenerate

  wire [ADDR-1:0] slot, x_addr, write_addr;
  wire [K-1:0]    digit, x, y, p, t, t_next;
  wire            busy, fetch, streaming, first, sync, result, t_re, x_we, y_we, p_we, t_we;

  assign ready_o = !busy;

  mb_swift_control #(.DIGITS(DIGITS), .ELEMENTS(ELEMENTS), .PERIOD(PERIOD), .READ(READ), .ADDR(ADDR)) u_control (
    .clk_i(clk_i), .rst_i(rst_i), .start_i(start_i), .busy_o(busy), .done_o(done_o),
    .fetch_i(fetch), .slot_o(slot), .streaming_o(streaming), .t_re_o(t_re), .x_addr_o(x_addr), .first_o(first),
    .sync_o(sync), .t_addr_i(write_addr), .result_o(result)
  );

  mb_swift_port #(.K(K), .DIGITS(DIGITS), .WORDS(WORDS), .READ(READ), .ADDR(ADDR)) u_port (
    .clk_i(clk_i), .rst_i(rst_i),
    .in_valid_i(in_valid_i), .in_ready_o(in_ready_o), .in_sel_i(in_sel_i), .in_data_i(in_data_i),
    .out_valid_o(out_valid_o), .out_ready_i(out_ready_i), .out_data_o(out_data_o),
    .start_i(start_i), .feedback_i(feedback_i), .busy_i(busy), .done_i(done_o),
    .sync_i(sync), .result_i(result), .t_i(t_next),
    .x_we_o(x_we), .y_we_o(y_we), .p_we_o(p_we), .t_we_o(t_we), .addr_o(write_addr), .digit_o(digit),
    .fetch_o(fetch), .stored_i(t)
  );

  // The digits of p go one clock behind those of Y.
  reg [ADDR-1:0] p_addr_q;
  reg            p_re_q;
  always @(posedge clk_i) {p_re_q, p_addr_q} <= {streaming, slot};

  mb_swift_store #(.K(K), .FIRST(1), .LAST(DIGITS), .LEVELS(LEVELS), .ADDR(ADDR)) u_x (
    .clk_i(clk_i), .we_i(x_we), .waddr_i(write_addr), .wdata_i(digit), .re_i(1'b1), .raddr_i(x_addr), .rdata_o(x)
  );
  mb_swift_store #(.K(K), .FIRST(0), .LAST(DIGITS), .LEVELS(LEVELS), .ADDR(ADDR)) u_y (
    .clk_i(clk_i), .we_i(y_we), .waddr_i(write_addr), .wdata_i(digit), .re_i(streaming), .raddr_i(slot), .rdata_o(y)
  );
  mb_swift_store #(.K(K), .FIRST(1), .LAST(DIGITS), .LEVELS(LEVELS), .ADDR(ADDR)) u_p (
    .clk_i(clk_i), .we_i(p_we), .waddr_i(write_addr), .wdata_i(digit), .re_i(p_re_q), .raddr_i(p_addr_q), .rdata_o(p)
  );
  mb_swift_store #(.K(K), .FIRST(0), .LAST(DIGITS), .LEVELS(LEVELS), .ADDR(ADDR)) u_t (
    .clk_i(clk_i), .we_i(t_we), .waddr_i(write_addr), .wdata_i(t_next), .re_i(t_re), .raddr_i(slot), .rdata_o(t)
  );

  mb_swift_array #(.K(K), .ELEMENTS(ELEMENTS), .HARD(HARD), .DSP48(DSP48)) u_array (
    .clk_i(clk_i), .rst_i(rst_i),
    .first_i(first), .t_i(t), .x_i(x), .y_i(y), .p_i(p), .t_o(t_next)
  );
endmodule
