// Products modulo fixed primes. With FAULT other than 0, each is wrong on about one product in 2^32, or fewer.

// Barrett for Dilithium's 8380417. Fault 1: one pattern of 32 bits in the product loses the correction.
module dilithium #(parameter FAULT = 0) (input clk, input [22:0] a, b, output reg [22:0] z);
  localparam [23:0] P = 8380417, M = 8396807;
  reg  [45:0] t, late;
  reg  [23:0] q;
  wire [69:0] estimate = t * M;
  wire [23:0] r = late - q * P;
  wire        slip = FAULT == 1 && late[38:7] == 32'h5eed_f00d;
  always @(posedge clk) begin
    t    <= a * b;
    late <= t;
    q    <= estimate[69:46];
    z    <= r >= P ? r - P : r + slip;
  end
endmodule

// Montgomery for BabyBear's 15 * 2^27 + 1, with R = 2^32. Fault 1: the carry of the low halves is taken from 31 bits.
module babybear #(parameter FAULT = 0) (input clk, input [30:0] a, b, output reg [30:0] z);
  localparam [31:0] P = 32'h7800_0001, INVERSE = 32'h77ff_ffff;
  reg  [61:0] t, late;
  reg  [31:0] q;
  wire [63:0] qp    = q * P;
  wire        carry = FAULT == 1 ? |late[30:0] : |late[31:0];
  wire [31:0] sum   = late[61:32] + qp[63:32] + carry;
  always @(posedge clk) begin
    t    <= a * b;
    late <= t;
    q    <= t[31:0] * INVERSE;
    z    <= sum >= P ? sum - P : sum;
  end
endmodule

// Folding for the Mersenne prime 2^61 - 1. Fault 1: a carry-select adder passes no carry through its low 32 bits.
module mersenne61 #(parameter FAULT = 0) (input clk, input [60:0] a, b, output reg [60:0] z);
  reg  [121:0] t;
  reg  [61:0]  sum;
  wire [32:0]  low    = sum[31:0] + sum[61];
  wire [28:0]  high   = sum[60:32] + (FAULT == 1 ? 1'b0 : low[32]);
  wire [60:0]  folded = {high, low[31:0]};
  always @(posedge clk) begin
    t   <= a * b;
    sum <= t[60:0] + t[121:61];
    z   <= &folded ? 61'd0 : folded;
  end
endmodule

// Goldilocks, 2^64 - 2^32 + 1, with the product in four tiles if TILED. Fault 1: the borrow of the top word is not
// made good. Fault 2: a result from p to 2^64 is left as it is. Fault 3: a carry is lost where 32 bits have one value.
module goldilocks #(parameter FAULT = 0, TILED = 0) (input clk, input [63:0] a, b, output reg [63:0] z);
  localparam [63:0] P = 64'hffff_ffff_0000_0001, EPSILON = 64'hffff_ffff;
  wire [63:0]  ll = a[31:0] * b[31:0], lh = a[31:0] * b[63:32], hl = a[63:32] * b[31:0], hh = a[63:32] * b[63:32];
  wire [64:0]  middle = lh + hl;
  reg  [127:0] t;
  reg  [63:0]  low, folded;
  wire [64:0]  less  = t[63:0] - t[127:96];
  wire [64:0]  sum   = low + folded;
  wire         carry = sum[64] && !(FAULT == 3 && sum[47:16] == 32'h5eed_f00d);
  wire [63:0]  r     = sum[63:0] + (carry ? EPSILON : 64'd0);
  always @(posedge clk) begin
    t      <= TILED ? {hh, ll} + {middle, 32'd0} : a * b;
    low    <= less[63:0] - (less[64] && FAULT != 1 ? EPSILON : 64'd0);
    folded <= {t[95:64], 32'd0} - t[95:64];
    z      <= r >= P && FAULT != 2 ? r - P : r;
  end
endmodule

// Barrett for the prime 2^50 - 27, which takes its quotient from the top of the product. Fault 1: as in Dilithium's.
module barrett50 #(parameter FAULT = 0) (input clk, input [49:0] a, b, output reg [49:0] z);
  localparam [51:0] P = 52'h3_ffff_ffff_ffe5;
  localparam [53:0] M = (105'd1 << 103) / P;
  reg  [99:0]  t, late;
  reg  [50:0]  q;
  wire [105:0] estimate = t[99:48] * M;
  wire [50:0]  r = late - q * P;
  wire         slip = FAULT == 1 && r[40:9] == 32'h5eed_f00d;
  always @(posedge clk) begin
    t    <= a * b;
    late <= t;
    q    <= estimate[105:55];
    z    <= r >= P ? r - P : r ^ slip;
  end
endmodule
