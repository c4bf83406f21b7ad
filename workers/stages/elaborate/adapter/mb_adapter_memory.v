// A memory that a user's multiplier masters. Each word is that of image_i until the multiplier writes it, and again
// after clear_i. rdata_o follows raddr_i by LATENCY clocks, and is zero for an address past DEPTH.
// result_o has the Z_WORDS words from Z_FIRST on, the lowest address first, and a word in the clock that writes it.
module mb_adapter_memory #(
  parameter WIDTH   = 32,
  parameter DEPTH   = 2,
  parameter LATENCY = 1,
  parameter Z_FIRST = 0,
  parameter Z_WORDS = 1
) (
  input  wire                     clk_i,
  input  wire                     clear_i,
  input  wire [WIDTH*DEPTH-1:0]   image_i,
  input  wire                     enable_i,
  input  wire [31:0]              raddr_i,
  output wire [WIDTH-1:0]         rdata_o,
  input  wire                     we_i,
  input  wire [31:0]              waddr_i,
  input  wire [WIDTH-1:0]         wdata_i,
  output wire [WIDTH*Z_WORDS-1:0] result_o
);
  localparam ADDR = $clog2(DEPTH);

  reg [WIDTH-1:0] words_q[0:DEPTH-1];
  reg [DEPTH-1:0] written_q;

  wire [ADDR-1:0]  raddr = raddr_i[ADDR-1:0], waddr = waddr_i[ADDR-1:0];
  wire             write = enable_i && we_i && waddr_i < DEPTH;
  wire [WIDTH-1:0] word  = raddr_i >= DEPTH ? 0 : written_q[raddr] && !clear_i ? words_q[raddr] : image_i[WIDTH*raddr+:WIDTH];

  always @(posedge clk_i) begin
    if (clear_i) written_q <= 0;
    if (write) {words_q[waddr], written_q[waddr]} <= {wdata_i, 1'b1};
  end

  wire [WIDTH*(LATENCY+1)-1:0] stages;
  assign stages[WIDTH-1:0] = word;
  assign rdata_o           = stages[WIDTH*LATENCY+:WIDTH];

  genvar i;
  generate
    for (i = 0; i < LATENCY; i = i + 1) begin : gen_stage
      reg [WIDTH-1:0] word_q;
      always @(posedge clk_i) if (enable_i || i > 0) word_q <= stages[WIDTH*i+:WIDTH];
      assign stages[WIDTH*(i+1)+:WIDTH] = word_q;
    end

    for (i = 0; i < Z_WORDS; i = i + 1) begin : gen_result
      reg [WIDTH-1:0] word_q;
      always @(posedge clk_i) word_q <= result_o[WIDTH*i+:WIDTH];
      assign result_o[WIDTH*i+:WIDTH] = write && waddr_i == Z_FIRST + i ? wdata_i : clear_i ? 0 : word_q;
    end
  endgenerate
endmodule
