// The simulation, to replace with yours: land a ship gently on a pad, in gusts of wind.
//
// + - * / and Math.Sqrt on doubles give the same bits on Mono and .NET. Floats, Math.Sin and the
// like need care, which kits/csharp/README.md in runproof's source describes.
using System;
using Runproof;

sealed class World
{
    const double StepSeconds = 1.0 / 60;
    const double Gravity = 4;
    const double Thrust = 12;
    const double Steering = 6.0 / 127;
    const double StrongestGust = 20;
    const double SafeSpeed = 3;

    public readonly double Pad, PadWidth;
    public double X, Y, VX, VY;
    public int Fuel;
    public uint Random;

    public World(JsonValue level, uint seed)
    {
        Pad = level["pad"].Number;
        PadWidth = level["padWidth"].Number;
        Y = level["height"].Number;
        Fuel = (int)level["fuel"].Number;
        Random = seed;
    }

    public Outcome Outcome
    {
        get
        {
            if (Y > 0)
            {
                return Outcome.Playing;
            }
            bool isOnPad = Math.Abs(X - Pad) <= PadWidth / 2;
            return isOnPad && VY >= -SafeSpeed ? Outcome.Complete : Outcome.Dead;
        }
    }

    public int Score => Outcome == Outcome.Complete ? Fuel : 0;

    public void Step(int thrust, int turn)
    {
        if (Y <= 0)
        {
            return;
        }
        int burn = Fuel > 0 ? thrust : 0;
        Random = unchecked(Random * 1664525 + 1013904223);
        double gust = (Random / 2147483648.0 - 1) * StrongestGust;
        Fuel -= burn;
        VX += (turn * Steering + gust) * StepSeconds;
        VY += (burn * Thrust - Gravity) * StepSeconds;
        X += VX * StepSeconds;
        Y += VY * StepSeconds;
    }
}
