# A stand-in for UnrealEditor-Core.dll: three globals, exported as the Microsoft compiler names them.
	.data
frame:	.quad 777777
slow:	.byte 0
halted:	.byte 0
	.globl frame, slow, halted
