// Takes requests off the line: undoes the SLIP escapes, and checks the CRC.
//
// Every END byte starts afresh, whatever came before it. request_o is high for one clock after a frame that is whole;
// sequence_o and command_o are then its first two bytes, and the rest has been written out from address 0.
//
// Its states. An END byte leads from any of them to Sequence, and escaped_q marks the byte after an ESCAPE:
//   Sequence  header_q = 01  the next byte is the sequence number
//   Command   header_q = 10  the next is the command
//   Payload   header_q = 00  every further byte is written out
module mb_harness_receiver #(
  parameter DIVISOR = 12,
  parameter ADDR    = 6
) (
  input  wire            clk_i,
  input  wire            rst_i,
  input  wire            rx_i,

  output reg             request_o,
  output reg  [7:0]      sequence_o,
  output reg  [3:0]      command_o,

  output reg             we_o,
  output reg  [ADDR-1:0] waddr_o,
  output reg  [7:0]      wdata_o
);
  localparam [7:0]  END = 8'hc0, ESCAPE = 8'hdb, ESCAPED_END = 8'hdc;
  // What the CRC's register holds after any message that is followed by its own CRC.
  localparam [31:0] RESIDUE = 32'hdebb20e3;

  wire        received;
  wire [7:0]  data;
  wire [31:0] crc;

  reg       end_q, escape_q, byte_q, escaped_q, clear_q;
  reg [1:0] header_q;
  reg [3:0] matches_q;

  mb_harness_uart_rx #(.DIVISOR(DIVISOR)) u_uart (
    .clk_i(clk_i), .rst_i(rst_i), .rx_i(rx_i), .valid_o(received), .data_o(data)
  );

  mb_harness_crc u_crc (.clk_i(clk_i), .clear_i(clear_q), .valid_i(byte_q), .data_i(wdata_o), .crc_o(crc));

  integer i;
  always @(posedge clk_i) begin
    end_q    <= received && data == END;
    escape_q <= received && data == ESCAPE;
    byte_q   <= received && data != END && data != ESCAPE;
    if (received) wdata_o <= !escaped_q ? data : data == ESCAPED_END ? END : ESCAPE;

    for (i = 0; i < 4; i = i + 1) matches_q[i] <= crc[8*i +: 8] == RESIDUE[8*i +: 8];
    request_o <= end_q && &matches_q;
    clear_q   <= end_q || rst_i;
    escaped_q <= !clear_q && (escape_q || (escaped_q && !byte_q));

    if (clear_q) header_q <= 2'b01;
    else if (byte_q) header_q <= header_q << 1;
    if (byte_q && header_q[0]) sequence_o <= wdata_o;
    if (byte_q && header_q[1]) command_o <= wdata_o[3:0];

    we_o <= byte_q && header_q == 2'b00;
    if (clear_q) waddr_o <= {ADDR{1'b0}};
    else if (we_o) waddr_o <= waddr_o + 1'b1;
  end
endmodule
