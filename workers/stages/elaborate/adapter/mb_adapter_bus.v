// Takes a multiplier behind a register bus through one product, as a list of transfers: LOADS writes while load_i is
// high, STARTS writes after start_i, a read that is repeated until the end if POLLS, and READS reads of the result.
// A transfer lasts from request_o to ack_i. done_o is high from the end until the next load.
module mb_adapter_bus #(
  parameter WIDTH  = 32,
  parameter LOADS  = 1,
  parameter STARTS = 1,
  parameter POLLS  = 1,
  parameter READS  = 1
) (
  input  wire                                     clk_i,
  input  wire                                     rst_i,
  input  wire [32*(LOADS+STARTS+POLLS+READS)-1:0] addresses_i,
  input  wire [WIDTH*(LOADS+STARTS)-1:0]          words_i,
  input  wire                                     load_i,
  output wire                                     loaded_o,
  input  wire                                     start_i,
  // With POLLS, whether rdata_i says that the product has ended. Else the multiplier's own signal.
  input  wire                                     ended_i,
  output wire                                     done_o,
  output reg                                      valid_o,
  output reg  [WIDTH*READS-1:0]                   result_o,

  output wire                                     request_o,
  output wire                                     write_o,
  output wire [31:0]                              address_o,
  output wire [WIDTH-1:0]                         wdata_o,
  input  wire                                     ack_i,
  input  wire [WIDTH-1:0]                         rdata_i
);
  localparam integer WRITES = LOADS + STARTS, FIRST_READ = WRITES + POLLS, LAST = FIRST_READ + READS - 1;

  reg [31:0] step_q;
  reg        started_q, done_q, low_q;

  wire loading = step_q < LOADS;
  wire running = !loading && (started_q || start_i);
  wire waiting = running && step_q >= WRITES && !done_q;
  // The multiplier's own signal may still be high from the product before.
  wire ends    = waiting && ended_i && (POLLS != 0 ? ack_i : low_q);

  wire [WIDTH*(READS+1)-1:0] shifted = {rdata_i, result_o};
  wire                       unused  = |shifted[WIDTH-1:0];

  assign request_o = !rst_i && (loading ? load_i && !valid_o : running && (POLLS != 0 || !waiting));
  assign write_o   = step_q < WRITES;
  assign address_o = addresses_i[32*step_q+:32];
  assign wdata_o   = write_o ? words_i[WIDTH*step_q+:WIDTH] : 0;
  assign loaded_o  = !load_i || (ack_i && step_q == LOADS - 1);
  assign done_o    = ends || done_q;

  always @(posedge clk_i) begin
    started_q <= running;
    done_q    <= done_o;
    low_q     <= running && (low_q || !ended_i);
    valid_o   <= ack_i && step_q == LAST && done_q;
    if (ack_i && (ends || !waiting)) step_q <= step_q + 1;
    if (ack_i && done_q) result_o <= shifted[WIDTH*(READS+1)-1:WIDTH];
    if (rst_i || (ack_i && step_q == LAST && done_q)) {step_q, started_q, done_q} <= 0;
    if (rst_i) valid_o <= 1'b0;
  end
endmodule
