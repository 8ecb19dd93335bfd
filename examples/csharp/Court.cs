// Bounce: keep a ball in the air with a paddle. Its state is floats, as in most Unity games.
using System;
using Runproof;

sealed class Court
{
    const float StepSeconds = 1f / 60;
    const float Gravity = -9.8f;
    const float BounceSpeed = 7.3f;
    const float PaddleSpeed = 0.09f;
    const float PaddleReach = 0.9f;
    const float Deflection = 2.1f;

    readonly float width;
    readonly int bouncesToWin;
    public float X, Y = 3, SpeedX, SpeedY, Paddle;
    public int Bounces;

    public Court(JsonValue level, uint seed)
    {
        width = (float)level["width"].Number;
        bouncesToWin = (int)level["bounces"].Number;
        X = Paddle = width / 2;
        SpeedX = Advance(-2, seed % 100, 0.04f);
    }

    public Outcome Outcome => Bounces >= bouncesToWin ? Outcome.Complete : Y < 0 ? Outcome.Dead : Outcome.Playing;

    /// <summary>A player that stays under the ball.</summary>
    public int Bot => (int)Math.Max(-127, Math.Min(200 * (X - Paddle), 127));

    // C# lets a runtime keep more digits than a float has until the value is stored or cast. So the
    // product is cast, as the result of every operation on floats should be.
#if CARELESS
        static float Advance(float value, float rate, float time) => value + rate * time;
#else
    static float Advance(float value, float rate, float time) => (float)(value + (float)(rate * time));
#endif

    public void Step(int move)
    {
        Paddle = Advance(Paddle, (float)(move * PaddleSpeed), StepSeconds);
        SpeedY = Advance(SpeedY, Gravity, StepSeconds);
        X = Advance(X, SpeedX, StepSeconds);
        Y = Advance(Y, SpeedY, StepSeconds);
        if (X < 0 || X > width)
        {
            SpeedX = X < 0 ? Math.Abs(SpeedX) : -Math.Abs(SpeedX);
        }
        float offCentre = (float)(X - Paddle);
        if (Y < 0 && Math.Abs(offCentre) < PaddleReach)
        {
            Y = 0;
            SpeedY = BounceSpeed;
            SpeedX = Advance(-SpeedX, offCentre, Deflection);
            Bounces++;
        }
    }

    public void NameValues(StateIO io)
    {
        io.Section("ball");
        X = io.F32("x", X);
        Y = io.F32("y", Y);
        SpeedX = io.F32("speedX", SpeedX);
        SpeedY = io.F32("speedY", SpeedY);
        io.Section("player");
        Paddle = io.F32("paddle", Paddle);
        Bounces = io.I32("bounces", Bounces);
    }
}
