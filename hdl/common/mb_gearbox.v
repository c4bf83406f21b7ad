// Cuts a stream of IN-bit items into OUT-bit ones, lowest bits first. Each step moves one item of the narrower kind.
//
// takes_o says that the coming step uses up data_i, which the caller holds until then. A step that completes an output
// gives it one clock later, with valid_o. clear_i starts a new stream, and the step in that clock still counts.
module mb_gearbox #(
  parameter IN  = 32,
  parameter OUT = 20
) (
  input  wire           clk_i,
  input  wire           clear_i,
  input  wire           step_i,
  input  wire [IN-1:0]  data_i,
  output wire           takes_o,
  output reg            valid_o,
  output wire [OUT-1:0] data_o
);
  // Everything moves in chunks of the largest power of two that divides both widths.
  localparam CHUNK = (IN | OUT) & -(IN | OUT);
  localparam INS   = IN / CHUNK, OUTS = OUT / CHUNK;
  localparam HELD  = OUT - CHUNK;
  // The place is the chunk in which the next output ends, counted from the lowest of data_i.
  localparam PLACE = INS > 4 || OUTS > 4 ? $clog2(INS > OUTS ? INS : OUTS) : 2;
  // The shifter chooses among groups of FINE places before its register, and within the group behind it.
  localparam FINE   = INS < 4 ? INS : 4;
  localparam NEAR   = OUT + CHUNK * (FINE - 1);
  localparam GROUPS = (INS + 3) / 4;

  // Whether a step at this place gives and takes, and the place.
  function [PLACE+1:0] state_at(input integer place);
    state_at = {place < INS, INS <= OUTS || place + OUTS >= INS, place[PLACE-1:0]};
  endfunction

  function [(PLACE+2<<PLACE)-1:0] successors(input integer count);
    integer place;
    for (place = 0; place < count; place = place + 1) begin
      successors[(PLACE+2)*place +: PLACE+2] =
        state_at(INS > OUTS ? (place + OUTS) % INS : (place + OUTS - INS) % OUTS);
    end
  endfunction

  localparam [(PLACE+2<<PLACE)-1:0] SUCCESSORS = successors(1 << PLACE);

  reg [PLACE-1:0] place_q;
  reg             gives_q, takes_q;
  reg [NEAR-1:0]  near_q, near_d;
  reg [1:0]       fine_q;
  reg [PLACE+1:0] next;
  reg [OUT-1:0]   chosen;

  // Its top is beyond data_i, where no output ends.
  wire [NEAR+4*CHUNK*GROUPS-1:0] window;

  assign window[NEAR+4*CHUNK*GROUPS-1:HELD] = {{CHUNK*(FINE+4*GROUPS)-IN{1'b0}}, data_i};

  generate
    if (HELD > 0) begin : gen_held
      reg [HELD-1:0] held_q;
      always @(posedge clk_i) if (step_i && takes_q) held_q <= window[IN +: HELD];
      assign window[HELD-1:0] = held_q;
    end
  endgenerate

  integer i;
  always @* begin
    next   = SUCCESSORS[PLACE+1:0];
    near_d = window[NEAR-1:0];
    chosen = near_q[OUT-1:0];
    for (i = 1; i < 1 << PLACE; i = i + 1) if (place_q == i[PLACE-1:0]) next = SUCCESSORS[(PLACE+2)*i +: PLACE+2];
    for (i = 1; i < GROUPS; i = i + 1) if (place_q >> 2 == i[PLACE-1:0]) near_d = window[4*CHUNK*i +: NEAR];
    for (i = 1; i < FINE; i = i + 1) if (fine_q == i[1:0]) chosen = near_q[CHUNK*i +: OUT];
  end

  always @(posedge clk_i) begin
    if (clear_i)     {gives_q, takes_q, place_q} <= state_at(OUTS - 1);
    else if (step_i) {gives_q, takes_q, place_q} <= next;
    valid_o <= step_i && gives_q;
    near_q  <= near_d;
    fine_q  <= place_q[1:0];
  end

  assign {takes_o, data_o} = {takes_q, chosen};
endmodule
