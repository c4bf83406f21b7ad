// mb_swift_port for K up to 32, with a whole digit in every clock. It pays for that with two shifters and a RAM.
//
// A word is taken with the last digit that ends in it, but an operand's last word only with its last digit. That digit
// is written two clocks later. The digits of a result are cut into words as they are made, and wait in the RAM.
//
// Its states, each with the register that is high in it:
//   Fill  !full_q            from sync_i to the last word of the result
//   Send  full_q, wanted_q   to the last word again; a start or a write drops the rest
module mb_swift_word_port #(
  parameter K      = 18,
  parameter DIGITS = 15,
  parameter WORDS  = 9,
  parameter PAIRED = 0,
  parameter ADDR   = 4
) (
  input  wire            clk_i,
  input  wire            rst_i,

  input  wire            in_valid_i,
  output wire            in_ready_o,
  input  wire [1:0]      in_sel_i,
  input  wire [31:0]     in_data_i,
  output reg             out_valid_o,
  input  wire            out_ready_i,
  output wire [31:0]     out_data_o,

  input  wire            start_i,
  input  wire [1:0]      feedback_i,
  input  wire            busy_i,
  input  wire            done_i,
  input  wire [K-1:0]    t_i,
  input  wire            sync_i,
  input  wire            t_we_i,
  input  wire            catch_i,
  input  wire            result_i,

  output reg             x_we_o,
  output reg             y_we_o,
  output reg             p_we_o,
  output reg  [ADDR-1:0] addr_o,
  output reg  [K-1:0]    digit_o
);
  // The top digit may reach beyond the words, and then has only these bits of them.
  localparam PADDED = DIGITS * K > 32 * WORDS;
  localparam [K-1:0] TOP_BITS = ~({K{1'b1}} << 32 * WORDS - (DIGITS - 1) * K);
  localparam INDEX  = $clog2(DIGITS), WORD_INDEX = WORDS > 1 ? $clog2(WORDS) : 1;
  localparam integer TWO_BEFORE_TOP = DIGITS - 3;

  localparam [1:0] SEL_X = 2'd0, SEL_Y = 2'd1, SEL_P = 2'd2, SEL_CONSTANT = 2'd3;

  generate
    if (K > 32) begin : gen_illegal
      illegal_parameter_K_exceeds_32 u_stop ();
    end
  endgenerate

  // Which digit of an operand comes next; and of the one before, whether it was the first or the top one, and whose.
  reg [INDEX-1:0] index_q;
  reg             first_q, before_top_q, top_q, was_first_q, was_top_q;
  reg [1:0]       sel_q, feedback_q;

  wire [K-1:0] digit;
  wire         word_ends, digit_valid;

  wire constant = in_sel_i == SEL_CONSTANT;
  wire step     = in_valid_i && !busy_i;
  wire ends     = constant || top_q;
  wire restart  = rst_i || (step && ends);

  assign in_ready_o = !busy_i && (ends || (word_ends && !(PADDED && before_top_q)));

  mb_gearbox #(.IN(32), .OUT(K)) u_digits (
    .clk_i(clk_i), .clear_i(restart), .step_i(step), .data_i(in_data_i),
    .takes_o(word_ends), .valid_o(digit_valid), .data_o(digit)
  );

  always @(posedge clk_i) begin
    if (restart) begin
      index_q                        <= {INDEX{1'b0}};
      {first_q, before_top_q, top_q} <= {1'b1, DIGITS == 2, 1'b0};
    end else if (step) begin
      index_q                        <= index_q + 1'b1;
      {first_q, before_top_q, top_q} <= {1'b0, index_q == TWO_BEFORE_TOP[INDEX-1:0], before_top_q};
    end
    {sel_q, was_first_q, was_top_q} <= {in_sel_i, first_q, step && top_q};
    if (!busy_i) feedback_q <= feedback_i;

    x_we_o <= digit_valid ? sel_q == SEL_X || (sel_q == SEL_CONSTANT && PAIRED != 0) : result_i && feedback_q[0];
    y_we_o <= digit_valid ? sel_q == SEL_Y || (sel_q == SEL_CONSTANT && PAIRED == 0) : result_i && feedback_q[1];
    p_we_o <= digit_valid && sel_q == SEL_P;

    if (digit_valid ? was_first_q : busy_i && sync_i) begin
      addr_o <= {{ADDR-1{1'b0}}, digit_valid && sel_q != SEL_CONSTANT && (sel_q != SEL_P || PAIRED == 0)};
    end else if (digit_valid || t_we_i) begin
      addr_o <= addr_o + 1'b1;
    end

    if (done_i)           digit_o <= {K{1'b0}};
    else if (digit_valid) digit_o <= was_top_q ? digit & TOP_BITS : digit;
    else if (catch_i)     digit_o <= t_i;
  end

  reg made_q, full_q, wanted_q, rewind_q;

  wire [WORD_INDEX-1:0] word_addr, unused_next;
  wire [31:0]           word;
  wire                  unused_takes, word_valid, last_word;

  wire dropped = in_valid_i || start_i;
  wire fills   = word_valid && !full_q;
  wire sends   = wanted_q && full_q && (!out_valid_o || out_ready_i);

  // After the product digit_o is zero, which pads the last word.
  mb_gearbox #(.IN(K), .OUT(32)) u_words (
    .clk_i(clk_i), .clear_i(rewind_q), .step_i(made_q), .data_i(digit_o),
    .takes_o(unused_takes), .valid_o(word_valid), .data_o(word)
  );
  mb_counter #(.COUNT(WORDS)) u_word (
    .clk_i(clk_i), .clear_i(rewind_q), .step_i(fills || sends),
    .value_o(word_addr), .next_o(unused_next), .last_o(last_word)
  );
  mb_ram #(.WIDTH(32), .ADDR(WORD_INDEX), .BLOCK(0), .OR_BLOCK(1)) u_result (
    .clk_i(clk_i), .we_i(fills), .waddr_i(word_addr), .wdata_i(word),
    .re_i(sends), .raddr_i(word_addr), .rdata_o(out_data_o)
  );

  always @(posedge clk_i) begin
    rewind_q    <= rst_i || (busy_i && sync_i);
    made_q      <= busy_i ? result_i : !full_q;
    full_q      <= rst_i || (!(busy_i && sync_i) && (full_q || (fills && last_word)));
    wanted_q    <= !rst_i && !dropped && (done_i || (wanted_q && !(sends && last_word)));
    out_valid_o <= !rst_i && !dropped && (sends || (out_valid_o && !out_ready_i));
  end
endmodule
