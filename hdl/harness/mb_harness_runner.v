// Drives the core: writes one operand from the request buffer, or runs products and stores the last result.
//
// A command starts with write_i or run_i, for one clock, and argument_i must hold until finished_o. For a run, the
// request's first word is the number of products. cycles_o is the sum of their cycles, counted as in simulation. If
// the core keeps the runner waiting for 2^PATIENCE clocks, the command ends with stuck_o, and waited_o says for what.
//
// Its states, each with the register that is high in it:
//   Fetch    fetch_q[i]   five clocks that gather a word of the request; then Write, or for a run Count
//   Write    in_valid_o   until the core takes the word
//   Written  written_q    then Fetch, unless that was the last word
//   Count    count_q      takes the number of products
//   Launch   launch_q     one clock before each product
//   Start    start_o      until the core is ready
//   Wait     waiting_q    until done_i
//   Read     out_ready_o  until the core gives a word
//   Store    store_q[i]   four clocks that store its bytes
//   Stored   stored_q     then Read; after the last word Launch, unless that was the last product
module mb_harness_runner #(
  parameter ADDR           = 6,
  parameter OPERAND_WORDS  = 8,
  parameter CONSTANT_WORDS = 1,
  parameter RESULT_WORDS   = 9,
  parameter PATIENCE       = 16
) (
  input  wire            clk_i,
  input  wire            rst_i,

  input  wire            write_i,
  input  wire            run_i,
  input  wire [1:0]      argument_i,
  output reg             finished_o,
  output reg             stuck_o,
  output reg  [1:0]      waited_o,
  output reg  [31:0]     cycles_o,

  output reg  [ADDR-1:0] address_o,
  input  wire [7:0]      rdata_i,
  output reg             we_o,
  output wire [7:0]      wdata_o,

  output reg             in_valid_o,
  input  wire            in_ready_i,
  output reg  [31:0]     word_o,
  output reg             start_o,
  input  wire            ready_i,
  input  wire            done_i,
  input  wire            out_valid_i,
  output reg             out_ready_o,
  input  wire [31:0]     out_data_i
);
  localparam        WORDS = ADDR - 2;
  // A word that is written is counted before its handshake, and one that is read after it.
  localparam [31:0] OPERAND = OPERAND_WORDS, CONSTANT = CONSTANT_WORDS, RESULT = RESULT_WORDS - 1;

  // The state is one-hot, and in_valid_o, start_o and out_ready_o are three of its bits. So the core's handshakes meet
  // one LUT before a register, and the harness seldom sets the clock.
  reg [4:0] fetch_q;
  reg [3:0] store_q;
  reg       written_q, count_q, launch_q, waiting_q, stored_q;

  reg              running_q, fetching_q, moving_q, last_word_q, last_product_q, counting_q, patient_q, halt_q;
  reg [WORDS-1:0]  words_q;
  reg [23:0]       products_q;
  reg [PATIENCE:0] timer_q;

  wire command = write_i || run_i;
  wire fetch   = command || (written_q && !last_word_q);
  wire product = stored_q && last_word_q;
  wire taken   = out_ready_o && out_valid_i;
  wire expired = timer_q[PATIENCE] && !halt_q;

  always @(posedge clk_i) begin
    if (halt_q) begin
      {fetch_q, in_valid_o, written_q, count_q, launch_q, start_o, waiting_q, out_ready_o, store_q, stored_q} <= 17'd0;
    end else begin
      fetch_q     <= {fetch_q[3:0], fetch};
      in_valid_o  <= (fetch_q[4] && !running_q) || (in_valid_o && !in_ready_i);
      written_q   <= in_valid_o && in_ready_i;
      count_q     <= fetch_q[4] && running_q;
      launch_q    <= count_q || (product && !last_product_q);
      start_o     <= launch_q || (start_o && !ready_i);
      waiting_q   <= (start_o && ready_i) || (waiting_q && !done_i);
      out_ready_o <= (waiting_q && done_i) || (stored_q && !last_word_q) || (out_ready_o && !out_valid_i);
      store_q     <= {store_q[2:0], taken};
      stored_q    <= store_q[3];
    end
    finished_o <= (written_q && last_word_q) || (product && last_product_q) || expired;
    if (command) running_q <= run_i;
  end

  // One register turns the request's bytes into words, and the result's words into bytes.
  always @(posedge clk_i) begin
    moving_q   <= fetch || |fetch_q[2:0];
    fetching_q <= moving_q;
    we_o       <= taken || |store_q[2:0];

    if (out_ready_o) word_o <= out_data_i;
    else if (fetching_q || we_o) word_o <= {rdata_i, word_o[31:8]};

    if (command || launch_q) address_o <= {ADDR{1'b0}};
    else if (moving_q || we_o) address_o <= address_o + 1'b1;

    words_q     <= running_q ? RESULT[WORDS-1:0] : &argument_i ? CONSTANT[WORDS-1:0] : OPERAND[WORDS-1:0];
    last_word_q <= address_o[ADDR-1:2] == words_q;
  end

  assign wdata_o = word_o[7:0];

  always @(posedge clk_i) begin
    if (count_q) products_q <= word_o[23:0];
    else if (launch_q) products_q <= products_q - 1'b1;
    last_product_q <= products_q == 24'd0;

    counting_q <= waiting_q && !done_i;
    if (count_q) cycles_o <= 32'd0;
    else if (counting_q) cycles_o <= cycles_o + 1'b1;
  end

  always @(posedge clk_i) begin
    patient_q <= in_valid_o || start_o || waiting_q || out_ready_o;
    timer_q   <= patient_q ? timer_q + 1'b1 : {PATIENCE+1{1'b0}};
    halt_q    <= rst_i || timer_q[PATIENCE];
    stuck_o   <= !rst_i && (stuck_o || expired);
    if (expired) waited_o <= {waiting_q || out_ready_o, start_o || out_ready_o};
  end
endmodule
