// Xilinx's block RAMs (UG473, UG573), without cascades and error correction. `blocks.py` renames their pins.
// A row has BYTES bytes, and above them their parity bits. A port as wide as a row takes the pins of both ports: A then
// only reads, and B only writes. Where the ports collide the result is x, as if they shared a clock.
module mb_block_ram #(
  parameter BYTES = 4,
  parameter [0:0] SERIES_7 = 0,
  parameter [512*9*BYTES-1:0] INIT = 0,
  parameter READ_WIDTH_A = 0, READ_WIDTH_B = 0, WRITE_WIDTH_A = 0, WRITE_WIDTH_B = 0, DOA_REG = 0, DOB_REG = 0,
  parameter [87:0] WRITE_MODE_A = "WRITE_FIRST", WRITE_MODE_B = "WRITE_FIRST",
  parameter [47:0] RSTREG_PRIORITY_A = "RSTREG", RSTREG_PRIORITY_B = "RSTREG",
  parameter [9*BYTES/2-1:0] INIT_A = 0, INIT_B = 0, SRVAL_A = 0, SRVAL_B = 0,
  parameter [0:0] INVERT_CLKA = 0, INVERT_ENA = 0, INVERT_RSTRAMA = 0, INVERT_RSTREGA = 0,
  parameter [0:0] INVERT_CLKB = 0, INVERT_ENB = 0, INVERT_RSTRAMB = 0, INVERT_RSTREGB = 0
) (
  input  wire                      CLKA, ENA, REGCEA, RSTRAMA, RSTREGA, CLKB, ENB, REGCEB, RSTRAMB, RSTREGB,
  input  wire [11+$clog2(BYTES):0] ADDRA, ADDRB,
  input  wire [BYTES/2-1:0]        WEA,
  input  wire [BYTES-1:0]          WEB,
  input  wire [4*BYTES-1:0]        DIA, DIB,
  input  wire [BYTES/2-1:0]        DIPA, DIPB,
  output wire [4*BYTES-1:0]        DOA, DOB,
  output wire [BYTES/2-1:0]        DOPA, DOPB
);
  localparam BITS = 8 * BYTES, ROW = 9 * BYTES, HALF = BITS / 2, COLUMN = $clog2(BITS);
  localparam SIMPLE = READ_WIDTH_A == ROW || WRITE_WIDTH_B == ROW;

  // A value of INIT or SRVAL has its parity bits just above the data bits that the port reads.
  function [ROW-1:0] as_row(input [ROW/2-1:0] low, high, input integer width);
    if (width == ROW) as_row = {high[HALF +: BYTES/2], low[HALF +: BYTES/2], high[HALF-1:0], low[HALF-1:0]};
    else as_row = {BYTES'(low >> width / 9 * 8), BITS'(low)};
  endfunction

  wire [1:0]       clocks = {INVERT_CLKB ? !CLKB : CLKB, INVERT_CLKA ? !CLKA : CLKA};
  wire [17:0]      rows   = {ADDRB[COLUMN +: 9], ADDRA[COLUMN +: 9]};
  wire [2*ROW-1:0] stored, offered, chosen, written;
  wire             same_row = rows[8:0] == rows[17:9];
  wire [ROW-1:0]   contested = same_row ? chosen[0 +: ROW] & chosen[ROW +: ROW] : 0;
  wire [ROW-1:0]   spoilt    = contested & (offered[0 +: ROW] ^ offered[ROW +: ROW]) & {ROW{1'bx}};
  assign written = offered ^ {2{spoilt}};

  mb_memory #(.WIDTH(ROW), .SIZE(512), .ABITS(9), .INIT(INIT), .RD_PORTS(2), .WR_PORTS(2)) u_rows (
    .RD_ADDR(rows), .RD_DATA(stored), .WR_CLK(clocks), .WR_ADDR(rows), .WR_DATA(written), .WR_EN(chosen)
  );

  wire [2*ROW-1:0] outputs;
  for (genvar p = 0; p < 2; p = p + 1) begin : gen_port
    localparam IS_B        = p == 1;
    localparam READ_WIDTH  = IS_B ? (SIMPLE ? 0 : READ_WIDTH_B) : READ_WIDTH_A;
    localparam WRITE_WIDTH = IS_B ? WRITE_WIDTH_B : SIMPLE ? 0 : WRITE_WIDTH_A;
    // Without parity bits.
    localparam READ_BITS   = READ_WIDTH - READ_WIDTH / 9;
    localparam WRITE_BITS  = WRITE_WIDTH == 0 ? 1 : WRITE_WIDTH - WRITE_WIDTH / 9;
    localparam WRITE_BYTES = (WRITE_BITS + 7) / 8;
    localparam MODE        = IS_B ? WRITE_MODE_B : WRITE_MODE_A;
    // Whether a read gives the old word while the other port writes it. Between ports of two widths, the maker's
    // model of the 7 series does not always.
    localparam KEEPS_OLD   = (IS_B ? WRITE_MODE_A : WRITE_MODE_B) == "READ_FIRST"
                             && (!SERIES_7 || READ_WIDTH == (IS_B ? WRITE_WIDTH_A : WRITE_WIDTH_B));
    localparam START       = as_row(IS_B ? INIT_B : INIT_A, INIT_B, READ_WIDTH);
    localparam CLEARED     = as_row(IS_B ? SRVAL_B : SRVAL_A, SRVAL_B, READ_WIDTH);
    localparam READ_PINS   = {~({BYTES{1'b1}} << READ_WIDTH / 9), ~({BITS{1'b1}} << READ_BITS)};

    wire              enable      = IS_B ? ENB ^ INVERT_ENB : ENA ^ INVERT_ENA;
    wire              reset_latch = IS_B ? RSTRAMB ^ INVERT_RSTRAMB : RSTRAMA ^ INVERT_RSTRAMA;
    wire              reset_late  = IS_B ? RSTREGB ^ INVERT_RSTREGB : RSTREGA ^ INVERT_RSTREGA;
    wire              passes      = IS_B ? REGCEB : REGCEA;
    wire [COLUMN-1:0] column      = IS_B ? ADDRB[COLUMN-1:0] : ADDRA[COLUMN-1:0];
    wire [BYTES-1:0]  enables     = IS_B ? WEB : BYTES'(WEA);
    wire [BITS-1:0]   data        = IS_B && WRITE_WIDTH != ROW ? {2{DIB}} : {DIB, DIA};
    wire [BYTES-1:0]  parity      = IS_B && WRITE_WIDTH != ROW ? {2{DIPB}} : {DIPB, DIPA};
    wire              writes      = enable && WRITE_WIDTH != 0 && enables[WRITE_BYTES-1:0] != 0;

    for (genvar b = 0; b < ROW; b = b + 1) begin : gen_bit
      // A parity bit is written with the first bit of its byte.
      localparam AT = b < BITS ? b : 8 * (b - BITS), PIN = AT % WRITE_BITS;
      wire here = column >> $clog2(WRITE_BITS) == COLUMN'(AT / WRITE_BITS);
      assign offered[p*ROW+b] = b < BITS ? data[PIN] : parity[PIN/8];
      assign chosen[p*ROW+b]  = writes && here && enables[PIN/8] && (b < BITS || WRITE_WIDTH >= 9);
    end

    wire [ROW-1:0]    own     = MODE == "WRITE_FIRST" ? chosen[p*ROW +: ROW] : 0;
    wire [ROW-1:0]    upset   = same_row && (!KEEPS_OLD || own != 0) ? chosen[(1-p)*ROW +: ROW] : 0;
    wire [ROW-1:0]    row     = (stored[p*ROW +: ROW] & ~own | written[p*ROW +: ROW] & own) ^ upset & {ROW{1'bx}};
    wire [COLUMN-1:0] first   = column >> $clog2(READ_BITS) << $clog2(READ_BITS);
    wire [ROW-1:0]    found   = {row[BITS +: BYTES] >> first[COLUMN-1:3], row[BITS-1:0] >> first};
    wire              cleared = reset_late && (passes || (IS_B ? RSTREG_PRIORITY_B : RSTREG_PRIORITY_A) == "RSTREG");

    reg [ROW-1:0] latch_q, late_q;
    initial {latch_q, late_q} = {2{START}};
    always @(posedge clocks[p]) begin
      if (enable && reset_latch) latch_q <= CLEARED;
      else if (enable && !(writes && MODE == "NO_CHANGE")) latch_q <= found;
      if (cleared) late_q <= CLEARED;
      else if (passes) late_q <= latch_q;
    end
    assign outputs[p*ROW +: ROW] = ((IS_B ? DOB_REG : DOA_REG) != 0 ? late_q : latch_q) ^ ~READ_PINS & {ROW{1'bx}};
  end

  assign {DOPA, DOA} = {outputs[BITS +: BYTES/2], outputs[0 +: HALF]};
  assign {DOPB, DOB} = READ_WIDTH_A == ROW ? {outputs[ROW-1 -: BYTES/2], outputs[HALF +: HALF]}
                                           : {outputs[ROW+BITS +: BYTES/2], outputs[ROW +: HALF]};
  wire unused = &outputs;
endmodule
