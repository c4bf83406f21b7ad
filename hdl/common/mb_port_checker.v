// Asserts the handshakes of the common port list, for the core and for whatever drives it. It only watches, and is for
// simulation: connect each input to the port of that name. A broken rule prints its name and ends the simulation.
module mb_port_checker #(
  parameter integer OPERAND_WORDS  = 8,
  parameter integer CONSTANT_WORDS = 1,
  parameter integer RESULT_WORDS   = 9,
  // The core takes a start while a product runs, and keeps every result until it is read.
  parameter         OVERLAPS       = 0
) (
  input wire        clk_i,
  input wire        rst_i,

  input wire        in_valid_i,
  input wire        in_ready_i,
  input wire [1:0]  in_sel_i,
  input wire [31:0] in_data_i,

  input wire        start_i,
  input wire        ready_i,
  input wire        done_i,

  input wire        out_valid_i,
  input wire        out_ready_i,
  input wire [31:0] out_data_i
);
  localparam [1:0] SEL_CONSTANT = 2'd3;

  // Nothing is known of the core until its first reset.
  reg        was_reset_q;
  // A word was on offer at the last edge, and was not taken.
  reg        word_waits_q, result_waits_q;
  reg [1:0]  sel_q;
  reg [31:0] word_q, result_q;
  // Words so far of the operand that is being written, products under way, and result words that may yet be offered.
  integer    written_q, running_q, owed_q;

  wire written      = in_valid_i && in_ready_i;
  wire started      = start_i && ready_i;
  wire read         = out_valid_i && out_ready_i;
  wire operand_ends = written_q + 1 == (in_sel_i == SEL_CONSTANT ? CONSTANT_WORDS : OPERAND_WORDS);
  wire may_drop     = OVERLAPS == 0 && (in_valid_i || start_i);

  // An unknown value breaks a rule too.
  task must(input holds, input [8*56-1:0] rule);
    if (holds !== 1'b1) begin
      $display("%m at %0t: %0s", $time, rule);
      $finish;
    end
  endtask

  always @(posedge clk_i) begin
    if (was_reset_q && !rst_i) begin
      must(!word_waits_q || (in_valid_i && {in_sel_i, in_data_i} == {sel_q, word_q}),
           "a word is held until it is taken");
      must(!in_valid_i || written_q == 0 || in_sel_i == sel_q, "an operand is written whole");
      must(!in_valid_i || in_sel_i != SEL_CONSTANT || CONSTANT_WORDS > 0, "only a core with a constant is given one");
      must(!start_i || (!in_valid_i && written_q == 0), "a start comes only between operands");

      must(!started || OVERLAPS != 0 || running_q == (done_i ? 1 : 0), "a start waits for the product before it");
      must(!done_i || running_q > 0, "done ends a product that was started");
      must(!out_valid_i || done_i || owed_q > 0, "a result word is offered only when one is due");
      must(!result_waits_q || (out_valid_i && out_data_i == result_q), "a result word is held until it is taken");
    end

    if (in_valid_i) {sel_q, word_q} <= {in_sel_i, in_data_i};
    result_q <= out_data_i;
    if (rst_i) begin
      {was_reset_q, word_waits_q, result_waits_q} <= 3'b100;
      {written_q, running_q, owed_q}              <= 96'd0;
    end else begin
      word_waits_q   <= in_valid_i && !in_ready_i;
      result_waits_q <= out_valid_i && !out_ready_i && !may_drop && (OVERLAPS != 0 || running_q == 0);
      if (written) written_q <= operand_ends ? 0 : written_q + 1;
      running_q <= running_q + (started ? 1 : 0) - (done_i ? 1 : 0);
      owed_q    <= (done_i ? RESULT_WORDS + (OVERLAPS != 0 ? owed_q : 0) : owed_q) - (read ? 1 : 0);
    end
  end
endmodule
