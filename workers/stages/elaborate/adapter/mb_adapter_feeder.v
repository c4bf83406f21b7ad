// Offers one product to a user's multiplier, in BEATS beats: its words, and with SEPARATE_START then its start.
// started_o is high in the first clock of the beat from which cycles count, whether or not that beat is taken at once,
// since a multiplier may work on operands that it has not yet acknowledged. Products begin at least interval_i
// clocks apart, and with eager_i without waiting for ready_i.
module mb_adapter_feeder #(
  parameter BEATS          = 1,
  parameter SEPARATE_START = 0,
  parameter HANDSHAKE      = 0
) (
  input  wire        clk_i,
  input  wire        rst_i,
  input  wire        request_i,
  input  wire        free_i,
  input  wire [31:0] interval_i,
  input  wire        eager_i,
  input  wire        ready_i,
  output wire [15:0] beat_o,
  output wire        offer_o,
  output wire        active_o,
  output wire        begun_o,
  output wire        started_o,
  output wire        launched_o
);
  localparam integer LAST = BEATS - 1, ORIGIN = SEPARATE_START != 0 ? LAST : 0;

  reg [15:0] beat_q;
  reg [31:0] rest_q;
  reg [8:0]  patience_q;
  reg        active_q, repeated_q, ready_q;

  // A ready that waits for valid never comes first, so after 256 clocks the operands are offered regardless.
  wire armed = ready_q || eager_i || (HANDSHAKE != 0 && patience_q[8]);
  wire last  = beat_q == LAST[15:0];
  wire taken = offer_o && (ready_i || HANDSHAKE == 0 || (SEPARATE_START != 0 && last));

  assign begun_o    = request_i && free_i && armed && !active_q && rest_q == 0;
  assign offer_o    = begun_o || active_q;
  assign active_o   = active_q;
  assign beat_o     = beat_q;
  assign started_o  = offer_o && beat_q == ORIGIN[15:0] && !repeated_q;
  assign launched_o = taken && beat_q == ORIGIN[15:0];

  always @(posedge clk_i) begin
    ready_q    <= ready_i;
    active_q   <= offer_o && !(taken && last);
    repeated_q <= offer_o && !taken;
    patience_q <= request_i && free_i && !offer_o ? patience_q + 1'b1 : 9'd0;
    if (taken) beat_q <= last ? 16'd0 : beat_q + 1'b1;
    if (begun_o) rest_q <= interval_i - 1'b1;
    else if (rest_q != 0 && interval_i != 1) rest_q <= rest_q - 1'b1;
    if (rst_i) {beat_q, rest_q, patience_q, active_q, repeated_q, ready_q} <= 0;
  end
endmodule
