using System.Collections.Generic;
using UnityEngine;

/// <summary>A game's sensor, which follows rule.toml, with the lines that the manual says to add.</summary>
sealed class Guard : MonoBehaviour
{
    public const int Mask = 1;
    const float ReactionDelay = 0.25f;

    public SensebenchAgent agent;
    public SensebenchAgent player;
    public QueryTriggerInteraction triggers;
    public bool castsFromFeet;
    public bool hearsTwiceAsFar;
    public System.Func<Vector3, Vector3, bool> smokeHides = (eye, aim) => false;

    public int framesSeen, framesHidden;
    double seenSince = double.PositiveInfinity;

    public void Look()
    {
        var eye = agent.eyes.position;
        var aim = player.transform.TransformPoint(player.GetComponentInParent<CapsuleCollider>().center);
        var reach = 0.3f + 0.7f * (player.Light ?? 1);
        var distance = (aim - eye).magnitude;
        var halfAngle = agent.kind == "camera" ? 20 : 50;
        var isInZone = distance <= 14 * reach &&
                       Vector3.Dot(agent.eyes.forward, (aim - eye).normalized) >= Mathf.Cos(halfAngle * Mathf.PI / 180);
        var start = castsFromFeet ? transform.position + Vector3.up * 0.05f : eye;
        var sees = isInZone && !Physics.Linecast(start, aim, Mask, triggers) && !smokeHides(eye, aim);
        framesSeen += sees ? 1 : 0;
        framesHidden += isInZone && !sees ? 1 : 0;
        var grade = distance <= 10.5f * reach ? SensebenchGrade.Alert : SensebenchGrade.Suspicious;
        agent.SetSees(player.gameObject, sees, grade);

        seenSince = sees ? System.Math.Min(seenSince, Time.timeAsDouble) : double.PositiveInfinity;
        agent.SetReacts(player.gameObject, Time.timeAsDouble >= seenSince + ReactionDelay);
    }

    public bool Hears(Vector3 sound, float range) => (sound - transform.position).magnitude <= range * (hearsTwiceAsFar ? 2 : 1);
}

/// <summary>An agent that implements the interface itself, and reports the limb that its ray hit.</summary>
sealed class OwnAgent : MonoBehaviour, ISensebenchAgent
{
    public GameObject limb;

    public string Role => limb ? "observer" : "target";
    public Vector3 Feet => transform.position;
    public Transform Eyes => transform;
    public IEnumerable<GameObject> Sees => limb ? new[] { limb } : null;
    public IEnumerable<GameObject> ReactsTo => null;
}
