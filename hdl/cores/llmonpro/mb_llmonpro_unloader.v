// Sends a redundant number in binary, as bus words, lowest first. One 32-bit adder resolves the carries word by word.
//
// The number is carry_i plus COUNT sums of K + 2 bits with weights 2^(K*i). It must be below 2^BITS, and the caller
// holds it steady. The first word is valid two clocks after start_i. clear_i drops the rest, and wins over start_i.
module mb_llmonpro_unloader #(
  parameter K     = 16,
  parameter COUNT = 17,
  parameter BITS  = 258
) (
  input  wire                   clk_i,
  input  wire                   clear_i,
  input  wire                   start_i,
  input  wire [COUNT*(K+2)-1:0] sums_i,
  input  wire [1:0]             carry_i,

  output reg                    out_valid_o,
  input  wire                   out_ready_i,
  output wire [31:0]            out_data_o
);
  localparam WORDS = (BITS + 31) / 32;

  // The number is low + high, and neither can have a bit at BITS or above.
  /* verilator lint_off UNUSEDSIGNAL */
  wire [COUNT*K-1:0]     low;
  wire [(COUNT+1)*K-1:0] high;
  /* verilator lint_on UNUSEDSIGNAL */

  assign high[K-1:0] = {{K-2{1'b0}}, carry_i};

  genvar i;
  generate
    if (BITS > COUNT * K) begin : gen_illegal
      illegal_parameter_BITS_exceed_the_sums u_stop ();
    end

    for (i = 0; i < COUNT; i = i + 1) begin : gen_split
      assign {high[(i+1)*K +: K], low[i*K +: K]} = {{K-2{1'b0}}, sums_i[i*(K+2) +: K+2]};
    end
  endgenerate

  // A register stands between choosing a word and adding it, which together would be the core's longest path.
  wire [31:0] low_word, high_word;
  wire        chosen, unused_valid, carry_d;
  wire        take = !out_valid_o || out_ready_i;
  reg  [31:0] low_q, high_q;
  reg         carry_q;

  mb_word_unloader #(.BITS(BITS), .WORDS(WORDS)) u_low (
    .clk_i(clk_i), .clear_i(clear_i), .start_i(start_i), .value_i(low[BITS-1:0]),
    .out_valid_o(chosen), .out_ready_i(take), .out_data_o(low_word)
  );
  mb_word_unloader #(.BITS(BITS), .WORDS(WORDS)) u_high (
    .clk_i(clk_i), .clear_i(clear_i), .start_i(start_i), .value_i(high[BITS-1:0]),
    .out_valid_o(unused_valid), .out_ready_i(take), .out_data_o(high_word)
  );

  assign {carry_d, out_data_o} = {1'b0, low_q} + {1'b0, high_q} + {32'd0, carry_q};

  always @(posedge clk_i) begin
    out_valid_o <= !clear_i && (chosen || !take);
    if (take) {low_q, high_q, carry_q} <= {low_word, high_word, out_valid_o && carry_d};
  end
endmodule
