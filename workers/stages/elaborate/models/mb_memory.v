// The rows of a block RAM: read at once, and written on a clock edge with an enable for each bit.
// This is Yosys's own cell, since it would infer a write port for each bit, and 20,000 cells to merge those.
module mb_memory #(
  parameter WIDTH = 1, SIZE = 2, ABITS = 1, RD_PORTS = 1, WR_PORTS = 1,
  parameter [WR_PORTS-1:0]   WR_CLK_POLARITY = ~0,
  parameter [SIZE*WIDTH-1:0] INIT = 0
) (
  input  wire [RD_PORTS*ABITS-1:0] RD_ADDR,
  output wire [RD_PORTS*WIDTH-1:0] RD_DATA,
  input  wire [WR_PORTS-1:0]       WR_CLK,
  input  wire [WR_PORTS*ABITS-1:0] WR_ADDR,
  input  wire [WR_PORTS*WIDTH-1:0] WR_DATA, WR_EN
);
  localparam [RD_PORTS-1:0]          NO_READ  = 0;
  localparam [WR_PORTS-1:0]          NO_WRITE = 0;
  localparam [RD_PORTS*WR_PORTS-1:0] NO_PAIR  = 0;
  localparam [RD_PORTS*WIDTH-1:0]    NO_VALUE = {(RD_PORTS * WIDTH){1'bx}};

  \$mem_v2 #(
    .MEMID("\\rows"), .WIDTH(WIDTH), .SIZE(SIZE), .OFFSET(0), .ABITS(ABITS), .INIT(INIT),
    .RD_PORTS(RD_PORTS), .RD_CLK_ENABLE(NO_READ), .RD_CLK_POLARITY(NO_READ), .RD_CE_OVER_SRST(NO_READ),
    .RD_WIDE_CONTINUATION(NO_READ), .RD_TRANSPARENCY_MASK(NO_PAIR), .RD_COLLISION_X_MASK(NO_PAIR),
    .RD_INIT_VALUE(NO_VALUE), .RD_ARST_VALUE(NO_VALUE), .RD_SRST_VALUE(NO_VALUE),
    .WR_PORTS(WR_PORTS), .WR_CLK_ENABLE(~NO_WRITE), .WR_CLK_POLARITY(WR_CLK_POLARITY),
    .WR_WIDE_CONTINUATION(NO_WRITE), .WR_PRIORITY_MASK({WR_PORTS{NO_WRITE}})
  ) u_rows (
    .RD_CLK(NO_READ), .RD_EN(~NO_READ), .RD_ARST(NO_READ), .RD_SRST(NO_READ), .RD_ADDR(RD_ADDR), .RD_DATA(RD_DATA),
    .WR_CLK(WR_CLK), .WR_EN(WR_EN), .WR_ADDR(WR_ADDR), .WR_DATA(WR_DATA)
  );
endmodule
