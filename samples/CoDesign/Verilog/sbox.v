// The AES S-box (FIPS 197, section 5.1.1) as a table computed at elaboration.
module sbox (
  input  wire [7:0] in,
  output wire [7:0] out
);
  function [7:0] times_three(input [7:0] value);
    times_three = value ^ (value << 1) ^ (value[7] ? 8'h1b : 8'h00);
  endfunction

  function [7:0] affine(input [7:0] b);
    affine = b ^ {b[6:0], b[7]} ^ {b[5:0], b[7:6]} ^ {b[4:0], b[7:5]} ^ {b[3:0], b[7:4]} ^ 8'h63;
  endfunction

  // 3 generates the field's 255 non-zero elements, so the inverse of 3^n is 3^(255 - n).
  function [256*8-1:0] build_table(input [7:0] inverse_of_zero);
    reg [256*8-1:0] powers;
    integer n;
    begin
      powers = 1;
      for (n = 1; n <= 255; n = n + 1)
        powers[8*n +: 8] = times_three(powers[8*(n-1) +: 8]);
      build_table = affine(inverse_of_zero);
      for (n = 0; n < 255; n = n + 1)
        build_table[8*powers[8*n +: 8] +: 8] = affine(powers[8*(255-n) +: 8]);
    end
  endfunction

  localparam [256*8-1:0] TABLE = build_table(8'h00);

  reg [7:0] entries [0:255];
  integer index;
  initial
    for (index = 0; index < 256; index = index + 1)
      entries[index] = TABLE[8*index +: 8];

  assign out = entries[in];
endmodule
