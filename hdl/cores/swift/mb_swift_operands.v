// swift's four stores, and the port that fills them from the bus and sends the result: mb_swift_port, or with WORD_PORT
// mb_swift_word_port.
//
// X, Y and p have their digit i at address i + 1, and the constant is at address 0 of Y. With PAIRED, p lies one
// address lower, the constant is in X, and T has one more digit. T takes t_i with each t_we_i, at addr_o, which sync_i
// sets to 0. Each store answers as mb_swift_store does.
module mb_swift_operands #(
  parameter K         = 18,
  parameter DIGITS    = 15,
  parameter WORDS     = 9,
  parameter PAIRED    = 0,
  parameter LEVELS    = 0,
  parameter ADDR      = 4,
  parameter WORD_PORT = 0
) (
  input  wire            clk_i,
  input  wire            rst_i,

  input  wire            in_valid_i,
  output wire            in_ready_o,
  input  wire [1:0]      in_sel_i,
  input  wire [31:0]     in_data_i,
  output wire            out_valid_o,
  input  wire            out_ready_i,
  output wire [31:0]     out_data_o,

  input  wire            start_i,
  input  wire [1:0]      feedback_i,
  input  wire            busy_i,
  input  wire            done_i,

  // caught_o takes t_i with catch_i. That must be high with result_i, which marks the digits of the result.
  input  wire [K-1:0]    t_i,
  input  wire            sync_i,
  input  wire            t_we_i,
  input  wire            catch_i,
  input  wire            result_i,
  output wire [K-1:0]    caught_o,
  output wire [ADDR-1:0] addr_o,
  // Asks the caller to read the next digit of the result from T.
  output wire            fetch_o,

  input  wire            x_re_i,
  input  wire [ADDR-1:0] x_addr_i,
  output wire [K-1:0]    x_o,
  input  wire            y_re_i,
  input  wire [ADDR-1:0] y_addr_i,
  output wire [K-1:0]    y_o,
  input  wire            p_re_i,
  input  wire [ADDR-1:0] p_addr_i,
  output wire [K-1:0]    p_o,
  input  wire            t_re_i,
  input  wire [ADDR-1:0] t_addr_i,
  output wire [K-1:0]    t_o
);
  wire x_we, y_we, p_we;

  generate
    if (WORD_PORT != 0) begin : gen_words
      mb_swift_word_port #(.K(K), .DIGITS(DIGITS), .WORDS(WORDS), .PAIRED(PAIRED), .ADDR(ADDR)) u_port (
        .clk_i(clk_i), .rst_i(rst_i),
        .in_valid_i(in_valid_i), .in_ready_o(in_ready_o), .in_sel_i(in_sel_i), .in_data_i(in_data_i),
        .out_valid_o(out_valid_o), .out_ready_i(out_ready_i), .out_data_o(out_data_o),
        .start_i(start_i), .feedback_i(feedback_i), .busy_i(busy_i), .done_i(done_i),
        .t_i(t_i), .sync_i(sync_i), .t_we_i(t_we_i), .catch_i(catch_i), .result_i(result_i),
        .x_we_o(x_we), .y_we_o(y_we), .p_we_o(p_we), .addr_o(addr_o), .digit_o(caught_o)
      );
      assign fetch_o = 1'b0;
    end else begin : gen_serial
      mb_swift_port #(.K(K), .DIGITS(DIGITS), .WORDS(WORDS), .PAIRED(PAIRED), .READ(2 + LEVELS), .ADDR(ADDR)) u_port (
        .clk_i(clk_i), .rst_i(rst_i),
        .in_valid_i(in_valid_i), .in_ready_o(in_ready_o), .in_sel_i(in_sel_i), .in_data_i(in_data_i),
        .out_valid_o(out_valid_o), .out_ready_i(out_ready_i), .out_data_o(out_data_o),
        .start_i(start_i), .feedback_i(feedback_i), .busy_i(busy_i), .done_i(done_i),
        .t_i(t_i), .sync_i(sync_i), .t_we_i(t_we_i), .catch_i(catch_i), .result_i(result_i),
        .x_we_o(x_we), .y_we_o(y_we), .p_we_o(p_we), .addr_o(addr_o), .digit_o(caught_o),
        .fetch_o(fetch_o), .stored_i(t_o)
      );
    end
  endgenerate

  mb_swift_store #(.K(K), .FIRST(1 - PAIRED), .LAST(DIGITS), .LEVELS(LEVELS), .ADDR(ADDR)) u_x (
    .clk_i(clk_i), .we_i(x_we), .waddr_i(addr_o), .wdata_i(caught_o), .re_i(x_re_i), .raddr_i(x_addr_i), .rdata_o(x_o)
  );
  mb_swift_store #(.K(K), .FIRST(PAIRED), .LAST(DIGITS), .LEVELS(LEVELS), .ADDR(ADDR)) u_y (
    .clk_i(clk_i), .we_i(y_we), .waddr_i(addr_o), .wdata_i(caught_o), .re_i(y_re_i), .raddr_i(y_addr_i), .rdata_o(y_o)
  );
  mb_swift_store #(.K(K), .FIRST(1 - PAIRED), .LAST(DIGITS - PAIRED), .LEVELS(LEVELS), .ADDR(ADDR)) u_p (
    .clk_i(clk_i), .we_i(p_we), .waddr_i(addr_o), .wdata_i(caught_o), .re_i(p_re_i), .raddr_i(p_addr_i), .rdata_o(p_o)
  );
  mb_swift_store #(.K(K), .FIRST(0), .LAST(DIGITS + PAIRED), .LEVELS(LEVELS), .ADDR(ADDR)) u_t (
    .clk_i(clk_i), .we_i(t_we_i), .waddr_i(addr_o), .wdata_i(t_i), .re_i(t_re_i), .raddr_i(t_addr_i), .rdata_o(t_o)
  );
endmodule
