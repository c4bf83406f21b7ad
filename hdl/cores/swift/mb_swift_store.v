// The words FIRST to LAST of a number, in banks of LUT RAM. rdata_o follows raddr_i by 2 + LEVELS clocks, and is zero
// without re_i and for any other address. A word may be asked for in the clock that writes it.
//
// A bank that is not read gives zero, so LEVELS registered rows of four-input ORs join up to 4^LEVELS banks.
module mb_swift_store #(
  parameter K      = 18,
  parameter FIRST  = 0,
  parameter LAST   = 15,
  parameter LEVELS = 0,
  parameter ADDR   = 4
) (
  input  wire            clk_i,

  input  wire            we_i,
  input  wire [ADDR-1:0] waddr_i,
  input  wire [K-1:0]    wdata_i,

  input  wire            re_i,
  input  wire [ADDR-1:0] raddr_i,
  output wire [K-1:0]    rdata_o
);
  localparam BANKS  = LAST / 16 + 1;
  localparam LEAVES = 1 << 2 * LEVELS;
  // The tree of ORs is a heap: node n joins the nodes 4n + 1 to 4n + 4.
  localparam INNER  = (LEAVES - 1) / 3;

  localparam [(1<<ADDR)-1:0] ALL  = {(1<<ADDR){1'b1}};
  localparam [(1<<ADDR)-1:0] USED = ALL << FIRST & ~(ALL << LAST + 1);

  generate
    if (ADDR < 4 || BANKS > LEAVES) begin : gen_illegal
      illegal_parameter_ADDR_or_LEVELS_is_too_small u_stop ();
    end
  endgenerate

  wire [K*(INNER+LEAVES)-1:0] nodes;
  reg  [3:0]                  raddr_q;

  always @(posedge clk_i) raddr_q <= raddr_i[3:0];

  genvar n;
  generate
    for (n = 0; n < LEAVES; n = n + 1) begin : gen_leaf
      if (n < BANKS) begin : gen_bank
        localparam [ADDR-1:0] BANK = n;
        reg re_q;
        always @(posedge clk_i) re_q <= re_i && raddr_i >> 4 == BANK && USED[raddr_i];
        mb_ram #(.WIDTH(K), .ADDR(4), .BLOCK(0), .HOLD(0), .OR_BLOCK(1)) u_ram (
          .clk_i(clk_i), .we_i(we_i && waddr_i >> 4 == BANK), .waddr_i(waddr_i[3:0]), .wdata_i(wdata_i),
          .re_i(re_q), .raddr_i(raddr_q), .rdata_o(nodes[K*(INNER+n) +: K])
        );
      end else begin : gen_none
        assign nodes[K*(INNER+n) +: K] = {K{1'b0}};
      end
    end

    for (n = 0; n < INNER; n = n + 1) begin : gen_or
      wire [4*K-1:0] below = nodes[K*(4*n+1) +: 4*K];
      reg  [K-1:0]   joined_q;
      always @(posedge clk_i) joined_q <= below[0 +: K] | below[K +: K] | below[2*K +: K] | below[3*K +: K];
      assign nodes[K*n +: K] = joined_q;
    end
  endgenerate

  assign rdata_o = nodes[K-1:0];
endmodule
