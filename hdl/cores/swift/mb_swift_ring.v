// All of the systolic swift but its array: the common port list, the stores and the schedule.
//
// It feeds ELEMENTS rows with the timing of mb_swift_element, and takes T back from the last of them. row_o is high in
// clock 0 of each pass; unlike first_o, it is low between products.
module mb_swift_ring #(
  parameter N         = 256,
  parameter K         = 18,
  parameter ELEMENTS  = 2,
  parameter WORD_PORT = 0
) (
  input  wire         clk_i,
  input  wire         rst_i,

  input  wire         in_valid_i,
  output wire         in_ready_o,
  input  wire [1:0]   in_sel_i,
  input  wire [31:0]  in_data_i,

  input  wire         start_i,
  output wire         ready_o,
  input  wire [1:0]   feedback_i,
  output wire         done_o,

  output wire         out_valid_o,
  input  wire         out_ready_i,
  output wire [31:0]  out_data_o,

  output wire         first_o,
  output wire         row_o,
  output wire [K-1:0] t_o,
  output wire [K-1:0] x_o,
  output wire [K-1:0] y_o,
  output wire [K-1:0] p_o,
  input  wire [K-1:0] t_i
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
  wire [K-1:0]    unused_caught;
  wire            busy, fetch, streaming, sync, result, t_re;

  // The digits of p go one clock behind those of Y.
  reg [ADDR-1:0] p_addr_q;
  reg            p_re_q, t_we_q, row_q;

  always @(posedge clk_i) begin
    {p_re_q, p_addr_q} <= {streaming, slot};
    t_we_q             <= busy;
    row_q              <= streaming && slot == {ADDR{1'b0}};
  end

  assign ready_o = !busy;

  mb_delay #(.DEPTH(READ - 1)) u_row (.clk_i(clk_i), .clear_i(1'b0), .d_i(row_q), .q_o(row_o));

  mb_swift_control #(.DIGITS(DIGITS), .ELEMENTS(ELEMENTS), .PERIOD(PERIOD), .READ(READ), .ADDR(ADDR)) u_control (
    .clk_i(clk_i), .rst_i(rst_i), .start_i(start_i), .busy_o(busy), .done_o(done_o),
    .fetch_i(fetch), .slot_o(slot), .streaming_o(streaming), .t_re_o(t_re), .x_addr_o(x_addr), .first_o(first_o),
    .sync_o(sync), .t_addr_i(write_addr), .result_o(result)
  );

  mb_swift_operands #(
    .K(K), .DIGITS(DIGITS), .WORDS(WORDS), .LEVELS(LEVELS), .ADDR(ADDR), .WORD_PORT(WORD_PORT)
  ) u_operands (
    .clk_i(clk_i), .rst_i(rst_i),
    .in_valid_i(in_valid_i), .in_ready_o(in_ready_o), .in_sel_i(in_sel_i), .in_data_i(in_data_i),
    .out_valid_o(out_valid_o), .out_ready_i(out_ready_i), .out_data_o(out_data_o),
    .start_i(start_i), .feedback_i(feedback_i), .busy_i(busy), .done_i(done_o),
    .t_i(t_i), .sync_i(sync), .t_we_i(t_we_q), .catch_i(t_we_q), .result_i(result), .caught_o(unused_caught),
    .addr_o(write_addr), .fetch_o(fetch),
    .x_re_i(1'b1), .x_addr_i(x_addr), .x_o(x_o), .y_re_i(streaming), .y_addr_i(slot), .y_o(y_o),
    .p_re_i(p_re_q), .p_addr_i(p_addr_q), .p_o(p_o), .t_re_i(t_re), .t_addr_i(slot), .t_o(t_o)
  );
endmodule
