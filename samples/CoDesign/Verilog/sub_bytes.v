// Combinational SubBytes of a whole AES state. Lane 0, the state's first byte, is bits 127:120.
module sub_bytes (
  input  wire [127:0] state,
  output wire [127:0] substituted
);
  genvar lane;
  generate
    for (lane = 0; lane < 16; lane = lane + 1) begin : lanes
      sbox box (.in(state[127-8*lane -: 8]), .out(substituted[127-8*lane -: 8]));
    end
  endgenerate
endmodule
